import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { pythonWith, startJob } from '../support/python.ts';
import { startTrainwatch } from '../support/tmux.ts';

async function watchJob(steps, ...jobFlags) {
  const pane = startTrainwatch(['logs', '--total-steps', String(steps)]);
  await pane.waitFor('does not exist yet');
  const logdir = join(pane.cwd, 'logs');
  const job = startJob(pythonWith('torch', 'tensorboard'), 'plain_torch.py', [
    '--logdir',
    logdir,
    '--steps',
    String(steps),
    ...jobFlags,
  ]);
  const check = (...flags) => {
    const { status, stdout } = trainwatch(['check', logdir, '--json', '--total-steps', String(steps), ...flags]);
    return { status, ...JSON.parse(stdout) };
  };
  return { pane, job, check };
}

test('a NaN is named with its step, and fails the check', async () => {
  const { pane, check } = await watchJob(5000, '--nan-at', '60');
  await pane.waitFor('train/loss has been NaN since step 60');
  expect(check('--steps', '4000')).toMatchObject({
    status: 1,
    state: 'running',
    findings: [{ code: 'non_finite', step: 60 }],
  });
});

test('a healthy job settles, gets an ETA, and ends without an alarm', async () => {
  const { pane, job, check } = await watchJob(300);
  await pane.waitFor('running, healthy', 'steady since step', /ETA \d+ s · done at \d\d:\d\d/);
  await job.finish();
  await pane.waitFor('finished', 'step 300/300');
  expect(check()).toMatchObject({ status: 0, state: 'finished', eta_sec: 0, findings: [], speed: { steady: true } });
});

// One test, so that the two share the minute of silence that a stall takes.
test('a suspended job and a killed one are stalled, and the first recovers', async () => {
  const [suspended, killed] = await Promise.all([watchJob(5000), watchJob(5000)]);
  await Promise.all([suspended.job.pauseAt('step 200/'), killed.job.pauseAt('step 200/').then(killed.job.kill)]);
  await suspended.pane.waitFor('× stalled', /no data for 1m \d\ds at step \d+ of 5,000/, 'is suspended');
  expect(await killed.pane.waitFor('× stalled', /at step \d+ of 5,000/)).not.toContain('process');
  suspended.job.resume();
  await suspended.pane.waitFor('running, healthy');
});
