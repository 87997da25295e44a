// Answers come from what the logs hold. A file's time says only how long it has been silent.
import { appendFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { consoleToShow } from '../../src/analysis/jobs/console-choice.ts';
import { NOW_SEC, stopClock } from '../support/clock.ts';
import { answersOnCopy } from '../support/copies.ts';
import { eventFile, scalars } from '../support/event-files.ts';
import { CORPUS, ROOT, tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Trace } from '../support/traces.ts';
import { verdictNow, verdictOf } from '../support/verdicts.ts';

stopClock(NOW_SEC);

const ENDINGS = join(ROOT, 'test/fixtures/endings');
const LOG = 'events.out.tfevents.1.node';
const OOM = 'Traceback (most recent call last):\n  File "t.py", line 1\ntorch.OutOfMemoryError: CUDA out of memory.\n';

const casesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [[entry.name, join(folder, entry.name, 'logs')]] : [],
  );

/** `files` maps a name to its contents and the age of its file time in seconds. */
function aged(files) {
  const logdir = tempFolder(Object.fromEntries(Object.entries(files).map(([name, [contents]]) => [name, contents])));
  for (const [name, [, ageSec]] of Object.entries(files))
    utimesSync(join(logdir, name), NOW_SEC - ageSec, NOW_SEC - ageSec);
  return logdir;
}

/** Steps of a second, the last of them `ageSec` ago. */
const events = (ageSec, from = 1, to = 100) => eventFile({ from, to, startSec: NOW_SEC - ageSec - (to - from + 1) });

/** A console log without times. */
const printed = (from, to) =>
  Array.from(
    { length: to - from + 1 },
    (_, at) => ` iteration ${from + at}/ 900 | elapsed time per iteration (ms): 12.5 | lm loss: 2.0E+00 |\n`,
  ).join('');

describe('file times and creation order change nothing but ages', () => {
  test.each([...casesIn(CORPUS), ...casesIn(ENDINGS), ['many jobs in one folder', ENDINGS]])(
    '%s',
    async (_, logdir) => {
      const expected = await answersOnCopy(logdir, 0);
      for (const seed of [1, 2, 3]) expect(await answersOnCopy(logdir, seed)).toEqual(expected);
    },
  );
});

test('a copy of a job that crashed, resumed and finished is finished', async () => {
  const { jobs } = await answersOnCopy(join(ENDINGS, 'crashed-resumed-finished/logs'), 0);
  expect(jobs).toMatchObject([{ verdict: { state: 'finished', step: 1000, restarts: 1 } }]);
});

describe('a crash', () => {
  test.each([
    ['whose log is a little older than the data', { 'job.err': [OOM, 15], [LOG]: [events(0), 0] }],
    ['in a copy that took an hour', { 'job.err': [OOM, 3600], [LOG]: [events(7200), 0] }],
    ['beside data without times', { 'job.err': [OOM, 15], 'job.out': [printed(1, 40), 0] }],
    ['in a folder above, copied weeks later', { 'job.err': [OOM, 0], [`run/${LOG}`]: [events(2e6), 0] }],
  ])('%s counts', async (_, files) => {
    expect((await verdictOf(aged(files))).state).toBe('failed');
  });

  test.each([
    ['whose steps another log continues', { '9.out': [printed(1, 40) + OOM, 0], '10.out': [printed(31, 90), 20] }],
    [
      'printed beside steps that another log continues',
      { '9.out': [printed(1, 40), 0], '9.err': [OOM, 0], '10.out': [printed(31, 90), 20] },
    ],
    ['just before a restart', { 'job.err': [OOM, 50], [LOG]: [events(51), 51], [`${LOG}2`]: [events(0, 81, 90), 0] }],
  ])('%s is over', async (_, files) => {
    expect(await verdictOf(aged(files))).toMatchObject({ state: 'running', step: 90, restarts: 1 });
  });

  test('is over once data is seen to arrive after it', async () => {
    const logdir = aged({ 'job.err': [OOM, 0], [LOG]: [events(0), 0] });
    const watched = await attach(logdir);
    appendFileSync(join(logdir, LOG), scalars({ from: 101, to: 101, startSec: NOW_SEC + 14 }));
    expect(verdictNow(await watched.poll(15)).state).toBe('running');
  });

  test('above several copied jobs is that of the last to stop', async () => {
    const { logs, engine } = await attach(
      aged({ 'job.err': [OOM, 0], [`a/${LOG}`]: [events(1e6), 0], [`b/${LOG}`]: [events(2e6), 0] }),
    );
    expect(logs.jobs.map((job) => engine.verdictOn(job, NOW_SEC).state)).toEqual(['failed', 'idle']);
  });

  test('of one rank counts though another rank began just after it', async () => {
    const failed = new Trace(NOW_SEC - 30, { rank: 1 }).event({
      ph: 'i',
      name: 'trainwatch_end',
      args: { error: 'x' },
    });
    const later = new Trace(NOW_SEC - 28, { rank: 0 }).step(1, { model_forward: 1 });
    const logdir = tempFolder({ 'a.trace.json': `${later}`, 'b.trace.json': `${failed}` });
    expect((await verdictOf(logdir)).state).toBe('failed');
  });
});

describe('a resumed job whose logs have no dates', () => {
  const FINISH = '`Trainer.fit` stopped: `max_epochs=3` reached.\n';
  const START = 'GPU available: False, used: False\n';
  const table = (steps) => [`step,train_loss\n${steps.map((step) => `${step},${1 / step}\n`).join('')}`, 0];
  const first = { 'lightning_logs/version_0/metrics.csv': table([9, 19, 29]) };
  const both = { ...first, 'lightning_logs/version_1/metrics.csv': table([39, 49]) };

  test.each([
    ['running', 'only the first attempt finished', both, FINISH, START],
    ['finished', 'the second finished too', both, FINISH, FINISH],
    ['finished', 'no second attempt logged a step', first, FINISH, START],
    ['failed', 'the first log holds an error', both, OOM, START],
  ])('is %s if %s', async (state, _, tables, earlier, later) => {
    const logdir = aged({ ...tables, 'train9.log': [START + earlier, 5], 'train10.log': [START + later, 3] });
    expect((await verdictOf(logdir)).state).toBe(state);
  });
});

test("MLflow's status counts however old its file is beside the metrics", async () => {
  const run = `mlruns/0/${'a'.repeat(32)}`;
  const logdir = aged({
    [`${run}/meta.yaml`]: ['artifact_uri: x\nlifecycle_stage: active\nstatus: 4\n', 5000],
    [`${run}/metrics/loss`]: [`${(NOW_SEC - 2) * 1000} 2.5 1\n${(NOW_SEC - 1) * 1000} 2.4 2\n`, 0],
  });
  expect((await verdictOf(logdir)).state).toBe('failed');
});

test.each([0, 5000])("a device's memory beats torch's, whose file is %i s old", async (ageSec) => {
  const { stats } = await attach(
    aged({
      'system_resource_usage/training/run_0.json': ['{"total_execution_time":1,"cuda_0_max_memory_used":3}', 100],
      'torch_ops_resource_usage/training/run_0.json': ['{"torch_cuda_0_max_memory_used":5}', ageSec],
    }),
  );
  expect(stats.runs[0].phases).toMatchObject([{ gpu_memory_bytes: { max: 3 * 1024 * 1024 } }]);
});

test.each([
  ['the later dates', { [`a/${LOG}`]: [events(500), 9000], [`b/${LOG}`]: [events(900), 0] }, 'a'],
  ['the later name, at about one time', { 'a/x.log': [printed(1, 9), 0], 'b/x.log': [printed(1, 9), 20] }, 'b'],
  ['the much later file time', { 'a/x.log': [printed(1, 9), 0], 'b/x.log': [printed(1, 9), 600] }, 'a'],
])('the job with %s is chosen', async (_, files, name) => {
  const { engine, logs } = await attach(aged(files));
  expect(logs.jobName(engine.chooseJob(NOW_SEC))).toBe(name);
});

test.each([
  ['with the later number', { '9.out': [printed(1, 9), 0], '10.out': [printed(1, 9), 20] }, '10.out'],
  ['written much later', { '9.out': [printed(1, 9), 0], '10.out': [printed(1, 9), 600] }, '9.out'],
  ['of the first rank', { 'rank0.log': [printed(1, 9), 20], 'rank1.log': [printed(1, 9), 0] }, 'rank0.log'],
  ['that holds the error', { 'job.err': [OOM, 20], 'job.out': [printed(1, 9), 0] }, 'job.err'],
])('the console log %s is shown', async (_, files, name) => {
  const [job] = (await attach(aged(files))).logs.jobs;
  expect(consoleToShow(job.allFiles, job).origin.name).toBe(name);
});
