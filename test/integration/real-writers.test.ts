// Real writers, followed in a real terminal from before their first write, against their own readers.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { pythonWith, tensorBoardStats } from '../support/python.ts';
import { showsMetric, showsStep, showsStepAfter, stepOn } from '../support/screen-reading.ts';
import { startTrainwatch } from '../support/tmux.ts';

const OFFLINE = {
  WANDB_MODE: 'offline',
  WANDB_ERROR_REPORTING: 'false',
  MLFLOW_DISABLE_TELEMETRY: 'true',
  MLFLOW_TRACKING_URI: undefined,
  HF_HUB_OFFLINE: '1',
};
const env = { ...process.env, ...OFFLINE };

/** Starts the dashboard, then the job in the same folder, and sees the job both in mid-run and to its end. */
async function follow(python, script, args, { steps, keepsOutput = false }) {
  const pane = startTrainwatch(['.'], { height: 50 });
  await pane.waitFor('quit');
  const outputPath = join(keepsOutput ? pane.cwd : tempFolder(), 'train.log');
  const output = openSync(outputPath, 'w');
  const command = ['-u', join(ROOT, 'test/fixtures/jobs', script), '--steps', String(steps), ...args];
  const job = spawn(python, command, { cwd: pane.cwd, env, stdio: ['ignore', output, output] });
  onTestFinished(() => void job.kill('SIGKILL'));
  const exited = once(job, 'exit');

  expect(stepOn(await pane.waitFor(showsStepAfter(0), 'loss')), 'the first step seen').toBeLessThan(steps - 1);
  expect(await exited, readFileSync(outputPath, 'utf8')).toEqual([0, null]);
  return pane;
}

function pathIn({ cwd }, pattern) {
  const names = readdirSync(cwd, { recursive: true });
  return join(
    cwd,
    names.find((name) => pattern.test(name)),
  );
}

function readBack(python, kind, pane, pattern) {
  const args = [join(ROOT, 'test/integration/read_back.py'), kind, pathIn(pane, pattern)];
  return JSON.parse(execFileSync(python, args, { env, encoding: 'utf8', stdio: 'pipe' }));
}

/** Every point of one source, as {tag: [[step, value], ...]}. */
function exported(pane, source) {
  const series = {};
  const lines = trainwatch(['export', pane.cwd, '--format', 'jsonl']).stdout.trim().split('\n');
  for (const point of lines.map((line) => JSON.parse(line)).filter((point) => point.source === source)) {
    series[point.tag] ??= [];
    series[point.tag].push([point.step, point.value]);
  }
  expect(JSON.parse(trainwatch(['stats', pane.cwd, '--json']).stdout).problems).toEqual([]);
  return series;
}

const showsLast = (series, tags) => tags.map((tag) => showsMetric(tag, series[tag].at(-1)[1]));

test("Lightning's CSV logger, through its rewrites", async () => {
  const python = pythonWith('lightning', 'pandas');
  const pane = await follow(python, 'lightning_job.py', ['--logdir', '.', '--logger', 'csv'], { steps: 240 });
  const expected = readBack(python, 'csv', pane, /metrics\.csv$/);
  await pane.waitFor(...showsLast(expected, ['train_loss_step', 'val_loss', 'val_acc']));
  expect(exported(pane, 'metrics.csv')).toEqual(expected);
});

test("the Hugging Face Trainer's event file, states and console, with the loss listed once", async () => {
  const python = pythonWith('transformers', 'accelerate');
  const pane = await follow(python, 'hf_trainer_job.py', ['--logdir', '.'], { steps: 160, keepsOutput: true });
  const { log_history } = JSON.parse(readFileSync(join(pane.cwd, 'checkpoint-160/trainer_state.json'), 'utf8'));
  const losses = log_history.filter((entry) => 'loss' in entry).map(({ step, loss }) => [step, loss]);
  const { count, last } = tensorBoardStats(pathIn(pane, /^runs\/[^/]+$/))['train/loss'];

  const screen = await pane.waitFor(showsStep(160), showsMetric('(?:train/)?loss', last));
  expect(screen.match(/(?:^| )(?:train\/)?loss +[▁-█]/gm), screen).toHaveLength(1);
  expect(exported(pane, 'trainer_state.json').loss).toEqual(losses);
  const fromEvents = exported(pane, 'tensorboard')['train/loss'];
  expect([fromEvents.length, fromEvents.at(-1)[1]]).toEqual([count, last]);
  // The console has four significant digits.
  expect(exported(pane, 'train.log').loss).toEqual(losses.map(([step, loss]) => [step, expect.closeTo(loss, 2)]));
});

test.each([
  // W&B writes 32 KiB at a time, which takes a few hundred steps.
  ['wandb', /\.wandb$/, 1000],
  ['mlflow', /^mlflow\.db$/, 300],
])('a run tracked by %s', async (tracker, pattern, steps) => {
  const python = pythonWith(tracker);
  const pane = await follow(python, 'tracked_job.py', ['--tracker', tracker], { steps });
  const expected = readBack(python, tracker, pane, pattern);
  expect(expected.loss).toHaveLength(steps);
  await pane.waitFor(showsStep(steps), ...showsLast(expected, ['loss', 'val_loss']));
  const source = tracker === 'wandb' ? basename(pathIn(pane, pattern)) : tracker;
  expect(exported(pane, source)).toMatchObject(expected);
});
