import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, trainwatch } from '../support/cli.ts';
import { confinedPath, madeUpProc } from '../support/finding.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { killProcessesIn } from '../support/processes.js';
import { pythonWith } from '../support/python.ts';
import { metricOn, showsStepAfter, stepOn } from '../support/screen-reading.ts';
import { start, startTrainwatch } from '../support/tmux.ts';

const JOBS = join(ROOT, 'test/fixtures/jobs');
const OFFLINE = {
  WANDB_MODE: 'offline',
  WANDB_ERROR_REPORTING: 'false',
  MLFLOW_DISABLE_TELEMETRY: 'true',
  MLFLOW_ALLOW_FILE_STORE: 'true',
};
const WAIT = { timeout: 100_000, interval: 1000 };

/** Other jobs may be running on this host, so `pid` is looked for among them. */
async function pick(pane, pid) {
  const isSelected = (screen) => new RegExp(`^›.* ${pid} `, 'm').test(screen);
  const rows = (await pane.waitFor(new RegExp(` ${pid} `))).split('\n');
  const moves = Array(rows.findIndex((row) => row.includes(` ${pid} `)) - 1).fill('j');
  await pane.press(['g', ...moves], '›');
  try {
    await expect.poll(() => pane.capture(), { timeout: 3000 }).toSatisfy(isSelected);
  } catch {
    return pick(pane, pid);
  }
  pane.sendKeys('Enter');
}

test('five jobs in one folder are listed with their own logs, and each can be opened', async () => {
  const python = pythonWith('torch', 'tensorboard', 'wandb', 'mlflow');
  const cwd = tempFolder();
  onTestFinished(() => killProcessesIn(cwd));
  const torchrun = ['-m', 'torch.distributed.run', '--nproc-per-node', '2', '--rdzv-backend', 'c10d'];
  const jobs = [
    { logger: 'tensorboard', log: /^runs\/[^/]+-10000$/ },
    { logger: 'wandb', log: /^wandb\/offline-run-[^/]+$/ },
    { logger: 'mlflow', log: /^mlruns\/0\/\w{32}$/ },
    { logger: 'print', log: /^train\.log$/ },
    { logger: 'tensorboard', log: /^runs\/[^/]+-50000$/, launcher: [...torchrun, '--rdzv-endpoint', '127.0.0.1:0'] },
  ].map(({ logger, log, launcher = [] }, at) => {
    const firstStep = 10_000 * (at + 1);
    const output = openSync(logger === 'print' ? join(cwd, 'train.log') : '/dev/null', 'w');
    const args = [...launcher, join(JOBS, 'logger_job.py'), logger, String(firstStep)];
    const { pid } = spawn(python, args, {
      cwd,
      env: { ...process.env, ...OFFLINE },
      stdio: ['ignore', output, output],
    });
    closeSync(output);
    return { pid, log, firstStep, ranks: launcher.length > 0 ? 2 : 1 };
  });
  const PATH = confinedPath();
  const isOwnStep = (step, { firstStep }) => step > firstStep && step < firstStep + 10_000;

  const listed = () =>
    JSON.parse(trainwatch(['ps', '--json'], { env: { ...process.env, PATH } }).stdout)
      .jobs.filter((job) => job.cwd === cwd)
      .map(({ pid, ranks, logs, step }) => ({
        pid,
        ranks,
        logs: logs.map((path) => path.slice(cwd.length + 1)),
        hasOwnStep: isOwnStep(step, jobs.find((job) => job.pid === pid) ?? {}),
      }));
  await expect
    .poll(listed, { ...WAIT, interval: 3000 })
    .toEqual(jobs.map(({ pid, ranks, log }) => ({ pid, ranks, logs: [expect.stringMatching(log)], hasOwnStep: true })));

  const pane = startTrainwatch([], { env: { PATH } });
  for (const job of jobs) {
    await pick(pane, job.pid);
    await pane.waitFor('data ', (screen) => isOwnStep(stepOn(screen), job));
    await pane.press(['C-p'], 'enter watch');
  }
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);
  expect(pane.stty().after).toBe(pane.stty().before);
  await pane.expectNoProcessLeft();
});

test('a job that only prints is read from its pane, whose own pipe is left alone', async () => {
  const job = start([pythonWith('torch', 'tqdm'), join(JOBS, 'print_only.py'), '--max-iters', '5000']);
  const copy = join(tempFolder(), 'copy');
  job.tmux('pipe-pane', `cat > ${copy}`);
  await job.waitFor('iter 20:');
  const { pid } = job.processes().find(({ command }) => command.includes('print_only.py'));

  const pane = start([process.execPath, BIN], { env: { PATH: confinedPath({ socket: job.serverFlags.at(-1) }) } });
  // With no other job on this host it opens by itself.
  await pane.waitFor(/data |enter watch/);
  await pane.press(['C-p'], 'enter watch');
  await pick(pane, pid);
  // The validation loss was printed at step 0, so it comes from the history.
  await pane.waitFor((screen) => metricOn(screen, 'loss')?.last > 0, /\d ?m?s\/step/, 'val loss');
  const step = stepOn(await pane.waitFor(showsStepAfter(stepOn(pane.capture()))));
  await expect.poll(() => readFileSync(copy, 'utf8'), WAIT).toContain(`iter ${step}:`);
});

test('with no job it offers Slurm jobs and nearby logs, and opens a job that starts later', async () => {
  const cwd = tempFolder({ 'earlier/metrics.jsonl': '{"step": 1, "loss": 2}\n{"step": 2, "loss": 1}\n' });
  const { MADE_UP_PROC, NODE_OPTIONS } = madeUpProc([]);
  const PATH = confinedPath({ queue: '4711|RUNNING|1:02|llama\\n' });
  const pane = startTrainwatch([], { cwd, env: { MADE_UP_PROC, NODE_OPTIONS, PATH } });
  await pane.waitFor('No training job', '4711 llama', 'earlier', 'gpus');

  renameSync(join(madeUpProc([{ pid: 10, command: 'python later.py' }]).MADE_UP_PROC, '10'), join(MADE_UP_PROC, '10'));
  await pane.waitFor('pid 10', 'trainwatch run -- python later.py');
  renameSync(join(madeUpProc([{ pid: 11, command: 'python last.py' }]).MADE_UP_PROC, '11'), join(MADE_UP_PROC, '11'));
  await pane.waitFor('Just started: last.py');
});

test('a job that is started again on the same logs takes the place of the one that ended', async () => {
  const cwd = tempFolder();
  onTestFinished(() => killProcessesIn(cwd));
  const startJob = (firstStep) => {
    const output = openSync(join(cwd, 'train.log'), 'a');
    const args = [join(JOBS, 'logger_job.py'), 'print', String(firstStep)];
    const job = spawn(pythonWith('torch'), args, { cwd, stdio: ['ignore', output, output] });
    closeSync(output);
    return job;
  };
  const first = startJob(10_000);
  const pane = startTrainwatch(['--pid', String(first.pid)], { env: { PATH: confinedPath() } });
  await pane.waitFor('print 10000', showsStepAfter(10_000));
  first.kill('SIGKILL');
  startJob(20_000);
  await pane.waitFor('print 20000', showsStepAfter(20_000));
});
