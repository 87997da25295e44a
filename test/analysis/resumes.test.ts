import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NOW_SEC, stopClock } from '../support/clock.ts';
import { eventFile, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';
import { verdictNow, verdictOf } from '../support/verdicts.ts';

stopClock(NOW_SEC);

const LOG = 'events.out.tfevents.1.node';
const startSec = NOW_SEC - 1000;

/** An attempt of steps of 2 s. */
const attempt = (from, to, afterSec) =>
  eventFile({ from, to, stepSec: 2, startSec: startSec + afterSec, values: (step) => ({ loss: 1000 - step }) });
const FIRST = { [`version_0/${LOG}`]: attempt(1, 130, 0), 'version_0/hparams.yaml': 'lr: 0.1\nresume_from: null\n' };
const second = (bytes, hparams = 'lr: 0.1\nresume_from: last.ckpt\n') =>
  tempFolder({ ...FIRST, [`version_1/${LOG}`]: bytes, 'version_1/hparams.yaml': hparams });
const jobCount = async (logdir) => (await attach(logdir)).logs.jobs.length;

test('a new folder that continues an old one is the same job, and its runs stay apart', async () => {
  const logdir = second(attempt(101, 200, 800));
  const watched = await attach(logdir);
  const screen = new Screen(watched).press('w');
  expect([watched.logs.jobs.length, watched.stats.runs.length]).toEqual([1, 2]);
  expect(screen.labels).toEqual(['loss', 'step time']);
  expect(screen.snapshot.job.metrics.rows[0].summary).toMatchObject({ count: 200, stats: { mean: 899.5 } });

  appendFileSync(
    join(logdir, 'version_1', LOG),
    scalars({ from: 201, to: 201, startSec: startSec + 1000, values: () => ({ loss: 799 }) }),
  );
  await watched.poll();
  expect(screen.snapshot.job.metrics.rows[0].summary).toMatchObject({ count: 201, stats: { mean: 899 } });
});

test("the ETA goes by the attempt before while the new one's first steps are slow", async () => {
  const slowStart = eventFile({ from: 101, to: 103, stepSec: 40, startSec: startSec + 915 });
  const verdict = await verdictOf(second(slowStart), { totalSteps: 1103 });
  expect(verdict).toMatchObject({
    step: 103,
    restarts: 1,
    speed: { isSteady: false },
    etaSec: expect.closeTo(2000, 0),
  });
});

test.each([
  ['starts from scratch', attempt(1, 50, 800), undefined],
  ['overlaps it in time', attempt(101, 200, 100), undefined],
  ['starts far beyond its last step', attempt(5000, 5100, 800), undefined],
  ['has another learning rate', attempt(101, 200, 800), 'lr: 0.2\n'],
])('a folder that %s is another job', async (_, bytes, hparams) => {
  expect(await jobCount(second(bytes, hparams))).toBe(2);
});

test('requeued members of a sweep each find their own first attempt, or none', async () => {
  const sweep = (...names) =>
    tempFolder(
      Object.fromEntries(
        names.map((name, at) => [`${name}/${LOG}`, at < 2 ? attempt(1, 130, at) : attempt(101, 200, 800)]),
      ),
    );
  const { logs } = await attach(sweep('small-try1', 'large-try1', 'small-try2', 'large-try2'));
  expect(logs.jobs.map((job) => job.runs.map(({ name }) => name))).toEqual([
    ['large-try1', 'large-try2'],
    ['small-try1', 'small-try2'],
  ]);
  expect(await jobCount(sweep('a', 'b', 'c'))).toBe(3);
});

describe('the speed of a resumed job is not steady since a step before the resume', () => {
  const bar = (step) => `\r 50%|#####     | ${step}/900 [00:10<00:10, 500.00it/s]`;
  const dict = (step) => `\n{'loss': ${3 - step / 1000}, 'learning_rate': 0.001, 'epoch': ${step / 900}}\n`;
  const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);

  // After its jump to the checkpoint's step, tqdm draws only every so many steps. The jump itself gives no rate.
  test.each([
    [undefined, 267],
    [100, 400],
  ])("by a Trainer's progress bar, with a warmup of %s", async (warmupSteps, steadyFromStep) => {
    const first = upTo(290).map((step) => bar(step) + (step % 100 === 0 ? dict(step) : ''));
    const resumed = upTo(10).map((nth) => bar(135 + 66 * nth));
    const log = [...first, '\n  0%|          | 0/900 [00:00<?, ?it/s]', ...resumed, '\n'].join('');
    const verdict = await verdictOf(tempFolder({ 'train.log': log }), { warmupSteps });
    expect(verdict).toMatchObject({ restarts: 1, speed: { steadyFromStep } });
  });

  test('by a progress bar whose first rate comes after the step at which it died', async () => {
    const first = upTo(210).map((step) => bar(step) + (step % 100 === 0 ? dict(step) : ''));
    const resumed = upTo(10).map((nth) => bar(135 + 66 * nth));
    const log = [...first, '\n  0%|          | 0/900 [00:00<?, ?it/s]', ...resumed, '\n'].join('');
    const verdict = await verdictOf(tempFolder({ 'train.log': log }));
    expect(verdict).toMatchObject({ restarts: 1, speed: { steadyFromStep: 201 } });
  });

  test('by a step time that is logged at uneven steps', async () => {
    const steps = [...upTo(230), ...upTo(10).map((nth) => 135 + 66 * nth + (nth > 1 ? nth : 0))];
    const log = steps.map((step) => `{"step": ${step}, "loss": 1, "step_time": 0.5}\n`).join('');
    expect((await verdictOf(tempFolder({ 'log.jsonl': log }))).speed.steadyFromStep).toBe(201);
  });

  test('by when its lines arrive', async () => {
    const logdir = tempFolder({ 'log.jsonl': '{"step": 10, "loss": 1}\n' });
    const watched = await attach(logdir);
    for (const tens of [...upTo(23).slice(1), ...upTo(35).slice(20)]) {
      appendFileSync(join(logdir, 'log.jsonl'), `{"step": ${10 * tens}, "loss": 1}\n`);
      await watched.poll(3);
    }
    expect(verdictNow(watched)).toMatchObject({ restarts: 1, speed: { steadyFromStep: 211 } });
  });
});
