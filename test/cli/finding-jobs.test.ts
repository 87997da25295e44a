import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linesAfter, linesOfJob } from '../../src/engine/finding/pane-log.ts';
import { maskedCommand } from '../../src/wording/secrets.ts';
import { trainwatch } from '../support/cli.ts';
import { eventFile } from '../support/event-files.ts';
import { madeUpProc } from '../support/finding.ts';
import { tempFolder } from '../support/folders.ts';

const lines = (first, line) => Array.from({ length: 20 }, (_, at) => `${line(first + at)}\n`).join('');
const printed = (first) => lines(first, (step) => `step ${step} loss ${(1 / step).toFixed(5)}`);
const jsonLines = (first) => lines(first, (step) => JSON.stringify({ step, loss: 1 / step }));
const events = (pid) => `events.out.tfevents.1760000000.node.${pid}.0`;
const mlflowRun = (digit, script) => ({
  [`mlruns/0/${digit.repeat(32)}/metrics/loss`]: lines(1, (step) => `${Date.now()} 0.5 ${step}`),
  [`mlruns/0/${digit.repeat(32)}/tags/mlflow.source.name`]: script,
});

function jobsIn(env) {
  const { stdout, stderr, status } = trainwatch(['ps', '--json'], { env });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout).jobs;
}

describe.runIf(process.platform === 'linux')('on a made-up /proc', () => {
  test('processes are grouped by launcher, and tools and trainwatch itself are no jobs', () => {
    const byHand = (RANK) => ({ RANK, MASTER_ADDR: 'node', MASTER_PORT: '29500' });
    const env = madeUpProc([
      { pid: 10, command: 'python /bin/torchrun train.py' },
      { pid: 11, parent: 10, command: 'python train.py', env: { LOCAL_RANK: 0 } },
      { pid: 12, parent: 10, command: 'python train.py', env: { LOCAL_RANK: 1 } },
      { pid: 13, parent: 12, command: 'python train.py', env: { LOCAL_RANK: 1 } },
      { pid: 20, command: 'node /opt/bin/trainwatch.js run -- sh job.sh', trains: false },
      { pid: 21, parent: 20, command: 'node /opt/dist/probe.js' },
      { pid: 22, parent: 20, command: 'sh job.sh', trains: false },
      { pid: 23, parent: 22, command: 'python a.py' },
      { pid: 24, parent: 23, command: 'node /opt/dist/recorder-writer.js a.trace.json', trains: false },
      { pid: 30, command: 'python sweep.py' },
      { pid: 31, parent: 30, command: 'python trial.py --lr 1' },
      { pid: 40, command: 'python ddp.py', env: byHand(0) },
      { pid: 41, command: 'python ddp.py', env: byHand(1) },
      { pid: 50, command: 'python /bin/tensorboard --logdir runs' },
      { pid: 51, command: 'node /opt/bin/trainwatch.js runs' },
      { pid: 52, command: 'python server.py', trains: false },
    ]);
    expect(jobsIn(env).map(({ pid, pids, ranks }) => [pid, pids, ranks])).toEqual([
      [10, [10, 11, 12, 13], 2],
      [20, [20, 22, 23], 1],
      [30, [30], 1],
      [31, [31], 1],
      [40, [40, 41], 2],
    ]);
  });

  test('jobs in one working directory each get their own logs only', () => {
    const wandb = 'wandb/offline-run-20260101_120000-abc';
    const cwd = tempFolder({
      [`runs/a/${events(10)}`]: eventFile({ to: 5 }),
      [`runs/both/${events(11)}`]: eventFile({ to: 6 }),
      [`runs/both/${events(7)}`]: eventFile({ to: 7 }),
      [`runs/ended/${events(999)}`]: eventFile({ to: 8 }),
      [`${wandb}/logs/debug.log`]: 'started\n',
      ...mlflowRun('a', 'first.py'),
      ...mlflowRun('b', '/src/second.py'),
      'out/metrics.jsonl': jsonLines(100),
      'old/metrics.jsonl': jsonLines(1),
      'copied.jsonl': jsonLines(1),
      'train.log': printed(200),
      'nohup.out': printed(300),
    });
    utimesSync(join(cwd, 'old/metrics.jsonl'), 1e9, 1e9);
    const shared = { 1: join(cwd, 'nohup.out') };
    const jobs = jobsIn(
      madeUpProc([
        { pid: 10, cwd, command: 'python board.py', fds: shared },
        { pid: 11, cwd, command: 'python board.py 2', fds: shared },
        { pid: 12, ownPid: 7, cwd, command: 'python contained.py' },
        { pid: 13, cwd, command: 'python weights.py', fds: { 5: join(cwd, wandb, 'logs/debug.log') } },
        { pid: 14, cwd, command: 'python first.py' },
        { pid: 15, cwd, command: 'python second.py' },
        { pid: 16, cwd, command: 'python tables.py --output_dir=out --data old' },
        { pid: 17, cwd, command: 'python prints.py', fds: { 1: 'pipe:[5]' } },
        { pid: 18, cwd, command: 'tee train.log', trains: false, fds: { 0: 'pipe:[5]', 3: join(cwd, 'train.log') } },
      ]),
    );
    expect(jobs.map(({ logs }) => logs.map((path) => path.slice(cwd.length + 1)))).toEqual([
      ['runs/a'],
      [`runs/both/${events(11)}`],
      [`runs/both/${events(7)}`],
      [wandb],
      [`mlruns/0/${'a'.repeat(32)}`],
      [`mlruns/0/${'b'.repeat(32)}`],
      ['out'],
      ['train.log'],
    ]);
    expect(jobs.slice(-2).map(({ step }) => step)).toEqual([119, 219]);
    expect(jobs[0].note).toContain('nohup.out is left out');
  });

  test('--pid leaves alone the logs of a job in a folder below', () => {
    const cwd = tempFolder({ 'own.log': printed(1), 'below/metrics.jsonl': jsonLines(500) });
    utimesSync(join(cwd, 'below/metrics.jsonl'), Date.now() / 1000, Date.now() / 1000 + 1);
    const env = madeUpProc([
      { pid: 10, cwd, command: 'python a.py', fds: { 1: join(cwd, 'own.log') } },
      { pid: 11, cwd: join(cwd, 'below'), command: 'python b.py', fds: { 4: join(cwd, 'below/metrics.jsonl') } },
    ]);
    const sourcesOf = (pid) =>
      JSON.parse(trainwatch(['stats', '--json', '--pid', pid], { env }).stdout).runs.flatMap(({ metrics }) =>
        metrics.map(({ source }) => source),
      );
    expect([sourcesOf('10'), sourcesOf('11')]).toEqual([['own.log'], ['metrics.jsonl']]);
  });

  test("the folder of `run` and the job's own logs are one job, by any of its processes", () => {
    const cwd = tempFolder({ 'metrics.jsonl': jsonLines(1) });
    const begin = { ph: 'B', name: 'training_loop', ts: 1000 * Date.now(), pid: 11, tid: 1 };
    const recorded = tempFolder({ 'rank0.trace.json': `[\n${JSON.stringify(begin)},\n` });
    const job = { cwd, env: { TRAINWATCH_LOGDIR: recorded }, fds: { 4: join(cwd, 'metrics.jsonl') } };
    const env = madeUpProc([
      { pid: 10, cwd, command: 'node /opt/bin/trainwatch run -- python a.py', trains: false },
      { pid: 11, parent: 10, command: 'python a.py', ...job },
    ]);
    const { stdout } = trainwatch(['--pid', '11', '--once'], { env });
    expect(stdout).toMatch(/step 20\b[\s\S]*training_loop/);
    expect(stdout).not.toContain('of 2 jobs');
  });

  test('a job with no logs shows its process and what would give more, and no secret', () => {
    const env = madeUpProc([{ pid: 10, command: 'python a.py --hf-token hunter2', env: { API_KEY: 'hunter2' } }]);
    const frame = trainwatch(['--pid', '10', '--once'], { env });
    expect(frame.status).toBe(0);
    expect(frame.stdout).toMatch(/pid 10 .* ram 1\.0 MiB[\s\S]*trainwatch run -- python a\.py --hf-token \*\*\*/);
    // Without a terminal, the bare command prints `ps`.
    expect(trainwatch([], { env }).stdout).toMatch(/^10 +waiting .* python a\.py --hf-token \*\*\*\n +no logs found$/m);
    expect(trainwatch(['check', '--pid', '99'], { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no process 99'),
    });
  });

  test('a process that has ended, one that cannot be read and a hung folder give less detail', () => {
    const [hung, cwd] = [tempFolder(), tempFolder({ 'train.log': printed(1) })];
    const env = madeUpProc([
      { pid: 10, cwd: hung, command: 'python hung.py' },
      { pid: 11, command: 'python closed.py' },
      { pid: 12, cwd, command: 'python fine.py', fds: { 1: join(cwd, 'train.log') } },
    ]);
    mkdirSync(join(env.MADE_UP_PROC, '13'));
    for (const name of ['cwd', 'fd', 'environ', 'status'])
      rmSync(join(env.MADE_UP_PROC, '11', name), { recursive: true });
    expect(jobsIn({ ...env, HUNG_FOLDER: hung })).toMatchObject([
      { pid: 10, logs: [], state: null, note: `${hung} does not answer` },
      { pid: 11, cwd: null, logs: [] },
      { pid: 12, step: 20 },
    ]);
  });
});

test('off Linux, the bare command asks for a folder', () => {
  const folder = tempFolder({ 'mac.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });" });
  const { status, stderr } = trainwatch([], { env: { ...process.env, NODE_OPTIONS: `--require ${folder}/mac.cjs` } });
  expect(status).toBe(2);
  expect(stderr).toContain('name a folder');
});

test.each([
  [['--api-key', 'abc', '--lr', '1'], '--api-key *** --lr 1'],
  [['--password=a b', 'wandb.api_key=abc', 'HF_TOKEN=abc'], '--password=*** wandb.api_key=*** HF_TOKEN=***'],
  [
    ['--db', 'postgres://me:p@ss@host/db', 'http://h/?token=abc&a=1'],
    '--db postgres://me:***@host/db http://h/?token=***&a=1',
  ],
  [['--login', `hf_${'a'.repeat(30)}`], '--login ***'],
  [['-c', 'train --secret abc --lr 1', '{"token":"abc"}'], `-c 'train --secret *** --lr 1' {"token":"***"}`],
  [['--max_tokens', '9', '--tokenizer', 'gpt2', '--pad_token', 'x'], '--max_tokens 9 --tokenizer gpt2 --pad_token x'],
])('%j is shown as %s', (words, shown) => {
  expect(maskedCommand(words)).toBe(shown);
});

test("a pane's new lines are found after it has scrolled, or its last line was drawn over", () => {
  expect(linesAfter([...'abcd'], [...'bcdef'])).toEqual([...'ef']);
  expect(linesAfter([...'abcd'], [...'abcd'])).toEqual([]);
  expect(linesAfter([...'abcd'], [...'abcXe'])).toEqual([...'Xe']);
  expect(linesAfter([...'abcd'], [...'xyz'])).toBeUndefined();
});

test("a pane's history counts from the job's own command", () => {
  const own = ['/src/train.py:3: UserWarning: slow', 'step 1 loss 2'];
  const history = ['$ python train.py', 'step 900 loss 0.1', '$ python train.py --lr 1', ...own];
  expect(linesOfJob(history, ['train.py'])).toEqual(own);
});
