import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { pythonWith, startJob, tensorBoardStats } from '../support/python.ts';
import { showsMetric, showsStep, showsStepAfter, stepOn } from '../support/screen-reading.ts';
import { startTrainwatch } from '../support/tmux.ts';

const STEPS = 300;
/** Sums taken in another order differ in their last digits. */
const RELATIVE_ROUNDING = 1e-12;

test("a PyTorch job is followed from before its folder exists, and its statistics equal TensorBoard's", async () => {
  const python = pythonWith('torch', 'tensorboard');
  const pane = startTrainwatch(['runs/a']);
  await pane.waitFor('runs/a does not exist yet');

  const logdir = join(pane.cwd, 'runs/a');
  const job = startJob(python, 'plain_torch.py', ['--logdir', logdir, '--steps', String(STEPS)]);
  // The pauses let the screen be seen in mid-run however slow the machine is.
  await job.pauseAt('step 50/');
  await pane.waitFor(showsStepAfter(0), 'train/loss');
  job.resume();
  await job.pauseAt('step 150/');
  expect(stepOn(await pane.waitFor(showsStepAfter(100), 'val/loss'))).toBeLessThan(STEPS);
  job.resume();
  await job.finish();

  const expected = tensorBoardStats(logdir);
  expect(expected['train/loss'].count).toBe(STEPS);
  const lastValues = ['train/loss', 'val/loss', 'val/accuracy'].map((tag) => showsMetric(tag, expected[tag].last));
  await pane.waitFor(showsStep(STEPS), ...lastValues);

  const { runs, problems } = JSON.parse(trainwatch(['stats', '--json', logdir]).stdout);
  expect(problems).toEqual([]);
  expect(runs).toHaveLength(1);
  expect(runs[0].metrics.map(({ tag }) => tag).sort()).toEqual(Object.keys(expected).sort());
  for (const metric of runs[0].metrics) {
    const { mean, std, t95, t99, ...exact } = expected[metric.tag];
    expect(metric, metric.tag).toMatchObject(exact);
    for (const [name, value] of Object.entries({ mean, std, t95, t99 })) {
      const error = Math.abs(metric[name] - value);
      expect(error, `${name} of ${metric.tag}`).toBeLessThanOrEqual(Math.abs(value) * RELATIVE_ROUNDING);
    }
  }
});
