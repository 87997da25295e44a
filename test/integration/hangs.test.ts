// A DDP job that crashes or hangs on rank 1, under real torchrun.
import { cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { pythonWith } from '../support/python.ts';
import { checkOf, startProcess, underRun } from '../support/recording.ts';

const JOB = join(ROOT, 'test/fixtures/jobs/ddp_faults.py');
const LINES = readFileSync(JOB, 'utf8').split('\n');
const TORCHRUN = ['-m', 'torch.distributed.run', '--nproc-per-node', '2', '--master-addr', '127.0.0.1'];
const SPEEDUP = { TRAINWATCH_TEST_SPEEDUP: '10' };
const WAIT = { timeout: 90_000, interval: 1000 };

const guiltyLine = (fault) => ({ file: JOB, line: LINES.indexOf(`def ${fault}():`) + 2, function: fault });
const BACKWARD = { file: JOB, line: LINES.indexOf('    loss.backward()') + 1, function: '<module>' };
const stacksOf = (logdir) => JSON.parse(trainwatch(['stacks', '--json', logdir]).stdout || '{}').stacks ?? [];
const findingOf = (logdir, code) => checkOf(logdir).findings.find((finding) => finding.code === code);

let port = 29640;
function start(fault, env = {}, script = JOB) {
  const logdir = tempFolder();
  const command = [pythonWith('torch'), ...TORCHRUN, '--master-port', String(port++), script, fault, '--at', '12'];
  const job = startProcess(underRun(logdir, command), { env: { ...SPEEDUP, ...env } });
  // torchrun gives each rank a session of its own, so only torchrun can end them.
  onTestFinished(async () => {
    job.child.kill('SIGTERM');
    await job.ended;
  });
  return { logdir, ...job };
}

async function stalledOnceBothStand(logdir, fault) {
  // A slow start can leave stacks too, until the job goes on.
  const frames = () => stacksOf(logdir).flatMap((stack) => stack.frames);
  await expect.poll(frames, WAIT).toEqual(expect.arrayContaining([guiltyLine(fault), BACKWARD]));
  const later = tempFolder();
  cpSync(logdir, later, { recursive: true, filter: (path) => path === logdir || /rank\d[^/]*$/.test(path) });
  const hourAgo = Date.now() / 1000 - 3600;
  for (const name of readdirSync(later)) utimesSync(join(later, name), hourAgo, hourAgo);
  return findingOf(later, 'stalled');
}

test.each(['bad_key', 'segfault', 'killed'])(
  '%s is blamed on its rank, by the traces or the console',
  async (fault) => {
    const { logdir, ended } = start(fault);
    const { stdout, stderr } = await ended;
    const location = fault === 'killed' ? null : guiltyLine(fault);
    expect(findingOf(logdir, 'crashed')).toMatchObject({ severity: 'critical', rank: 1, location });

    const consoleLog = join(tempFolder(), 'train.log');
    writeFileSync(consoleLog, stdout + stderr);
    expect(findingOf(consoleLog, 'crashed')).toMatchObject({ severity: 'critical', rank: 1 });
  },
);

test.each([
  ['deadlock', { TORCH_FR_BUFFER_SIZE: '100' }, 'rank 0 waits for it in all_reduce'],
  ['hold_the_gil', {}, 'holding the GIL; rank 0 waits for it in backward'],
])('%s shows its rank and line', async (fault, env, words) => {
  const { logdir } = start(fault, env);
  const stalled = await stalledOnceBothStand(logdir, fault);
  expect(stalled).toMatchObject({ rank: 1, location: guiltyLine(fault), message: expect.stringContaining(words) });
  const [odd, waiter] = stacksOf(logdir);
  expect([odd.ranks, odd.frames[0], waiter.ranks, waiter.frames.at(-1)]).toEqual([
    [1],
    guiltyLine(fault),
    [0],
    BACKWARD,
  ]);
});

test("lone_barrier shows both ranks' lines, and the mismatch", async () => {
  const { logdir } = start('lone_barrier', { TORCH_FR_BUFFER_SIZE: '100' });
  const { message, rank } = await stalledOnceBothStand(logdir, 'lone_barrier');
  expect(message).toContain('the ranks called different collectives');
  expect(message).toContain(`rank 0 waits in all_reduce at ddp_faults.py:${BACKWARD.line}`);
  expect(message).toContain(`rank 1 waits in barrier at ddp_faults.py:${guiltyLine('lone_barrier').line}`);
  expect(rank).toBeNull();
});

test('a hang that ends in a time-out is blamed on the rank that was waited for', async () => {
  const script = join(tempFolder(), 'impatient.py');
  const timeOut = 'dist.init_process_group("gloo", timeout=__import__("datetime").timedelta(seconds=8))';
  writeFileSync(script, LINES.join('\n').replace('dist.init_process_group("gloo")', timeOut));
  const { logdir, ended } = start('deadlock', {}, script);
  await ended;
  const location = { ...guiltyLine('deadlock'), file: script };
  expect(findingOf(logdir, 'crashed')).toMatchObject({ cause: 'collective_timeout', rank: 1, location });
});

const python = (logdir, ...lines) =>
  startProcess(underRun(logdir, [pythonWith('torch'), '-c', ['import trainwatch', ...lines].join('\n')]), {
    env: { TRAINWATCH_TEST_SPEEDUP: '30' },
  }).ended;
const UNTIL_WATCHED = [
  'import faulthandler, os, time',
  'trainwatch.log(1, loss=1.0)',
  'while not trainwatch._faults._has_timer: time.sleep(0.01)',
];

test("the job's own timer and handler write where it asked", async () => {
  const { stderr } = await python(
    tempFolder(),
    ...UNTIL_WATCHED,
    'faulthandler.is_enabled() or faulthandler.enable()',
    'faulthandler.dump_traceback_later(0.3)',
    'time.sleep(0.8); import ctypes; ctypes.string_at(0)',
  );
  expect(stderr).toMatch(/Timeout \(0:00:00.3.*Fatal Python error: Segmentation fault/s);
});

test('a job that trains on a second thread gets the stack of that thread', async () => {
  const logdir = tempFolder();
  const script = `
import threading, time, torch, trainwatch
trainwatch.log(1, loss=1.0)
model = torch.nn.Linear(1, 1)
def train():
    torch.optim.SGD(model.parameters(), lr=0.1)
    time.sleep(600)
thread = threading.Thread(target=train)
thread.start(), thread.join()`;
  startProcess(underRun(logdir, [pythonWith('torch'), '-c', script]), { env: SPEEDUP });
  await expect.poll(() => stacksOf(logdir)[0]?.frames[0]?.function, WAIT).toBe('train');
});

test('a forked child exits, and a job that ends well leaves no stack behind', async () => {
  const logdir = tempFolder();
  const forks = 'os.wait() if os.fork() else exit()';
  const holdsTheGil = 'import ctypes; ctypes.PyDLL(None).usleep(1300000)';
  expect(await python(logdir, ...UNTIL_WATCHED, forks, holdsTheGil)).toMatchObject({ status: 0 });
  expect(readdirSync(logdir).filter((name) => name.endsWith('.stacks.txt'))).toEqual([]);
  expect(stacksOf(logdir)).toEqual([]);
});

test.each(['RANK', 'PMI_RANK'])(
  "without `run` or py-spy, `stacks` prints the command with each %s's pid",
  async (name) => {
    const log = join(tempFolder(), 'train.log');
    const script = 'import time; print("step 1 loss 0.5\\nstep 2 loss 0.4", flush=True); time.sleep(600)';
    const command = ['/bin/sh', '-c', 'exec "$0" -c "$1" >> "$2"', pythonWith('torch'), script, log];
    const pids = ['0', '1'].map(
      (rank) => startProcess(command, { env: { [name]: rank, SLURM_PROCID: '0' } }).child.pid,
    );
    const advice = () => trainwatch(['stacks', log], { env: { ...process.env, PATH: tempFolder() } }).stderr;
    await expect
      .poll(advice, WAIT)
      .toMatch(new RegExp(`rank 0: py-spy dump -p ${pids[0]}\n.*rank 1: py-spy dump -p ${pids[1]}\n`));
  },
);

test('`stacks` finds a job that prints through tee', async () => {
  const log = join(tempFolder(), 'train.log');
  const script = 'import time; print("step 1 loss 0.5\\nstep 2 loss 0.4", flush=True); time.sleep(600)';
  const { child } = startProcess([
    '/bin/bash',
    '-c',
    'exec "$0" -c "$1" > >(tee "$2")',
    pythonWith('torch'),
    script,
    log,
  ]);
  const advice = () => trainwatch(['stacks', log], { env: { ...process.env, PATH: tempFolder() } }).stderr;
  await expect.poll(advice, WAIT).toContain(`rank 0: py-spy dump -p ${child.pid}\n`);
});
