import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NOW_SEC, stopClock } from '../support/clock.ts';
import { eventFile, fileVersion, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Trace } from '../support/traces.ts';
import { codesOf, verdictNow, verdictOf, writtenAt } from '../support/verdicts.ts';

stopClock(NOW_SEC);

const LOG = 'events.out.tfevents.1.node';
const DAY = 86_400;
const falling = (step) => ({ loss: 1 + 1 / (step + 1) });

/** Steps of a second, the last of them `silentSec` ago. */
function silentFor(silentSec, { from = 1, to = 100, clockSec = 0, files = {} } = {}) {
  const events = eventFile({ from, to, startSec: NOW_SEC - silentSec - to + clockSec, values: falling });
  return writtenAt(tempFolder({ [LOG]: events, ...files }), NOW_SEC - silentSec);
}

describe('silence', () => {
  test.each([
    ['fresh data', 1, 500, 'running'],
    ["within an event writer's buffering", 115, 500, 'running'],
    ['with steps left', 600, 500, 'stalled'],
    ['with no word on the total', 600, undefined, 'idle'],
    ['at the last step', 600, 100, 'finished'],
    ['from last month', 30 * DAY, 500, 'idle'],
  ])('%s', async (_, silentSec, totalSteps, state) => {
    const verdict = await verdictOf(silentFor(silentSec), { totalSteps });
    expect([verdict.state, codesOf(verdict)]).toEqual([state, state === 'stalled' ? ['stalled critical'] : []]);
  });

  test('steps that count from 0 end one short of the total', async () => {
    expect((await verdictOf(silentFor(600, { from: 0, to: 99 }), { totalSteps: 100 })).state).toBe('finished');
  });

  test('steps that fall after the last logging interval are not missing', async () => {
    const values = (step) => (step % 50 === 0 ? falling(step) : {});
    const logdir = writtenAt(
      tempFolder({ [LOG]: eventFile({ to: 1020, startSec: NOW_SEC - 9000, values }) }),
      NOW_SEC - 8000,
    );
    expect((await verdictOf(logdir, { totalSteps: 1020 })).state).toBe('idle');
  });

  test.each([-3600, 3600])("another host's clock being off by %i s is no stall", async (clockSec) => {
    expect(await verdictOf(silentFor(2, { clockSec }), { totalSteps: 500 })).toMatchObject({
      state: 'running',
      dataAgeSec: expect.closeTo(2, -1.5),
    });
  });

  test('a pause as long as the earlier ones is no stall', async () => {
    const startSec = NOW_SEC - 3000;
    const stretches = [0, 1, 2].map((at) =>
      scalars({ from: 100 * at + 1, to: 100 * at + 100, startSec: startSec + 1000 * at, values: falling }),
    );
    const logdir = writtenAt(tempFolder({ [LOG]: Buffer.concat(stretches) }), startSec + 2100);
    expect((await verdictOf(logdir, { totalSteps: 500 })).state).toBe('running');
  });

  test.each([
    [300, 'running'],
    [3000, 'stalled'],
  ])('a restart that opened its log %i s ago, and has logged no step, is %s', async (ageSec, state) => {
    const restarted = 'events.out.tfevents.2.node';
    const logdir = silentFor(4000, { files: { [restarted]: fileVersion(NOW_SEC - ageSec) } });
    utimesSync(join(logdir, restarted), NOW_SEC - ageSec, NOW_SEC - ageSec);
    expect((await verdictOf(logdir, { totalSteps: 500 })).state).toBe(state);
  });

  test("a restart's start-up is not held to the earlier attempt's speed", async () => {
    const earlier = new Trace(NOW_SEC - 1000, { pid: 1 });
    for (let step = 1; step <= 50; step++) earlier.step(step, { model_forward: 1 });
    const later = new Trace(NOW_SEC - 400, { pid: 2 }).begin('application');
    const logdir = writtenAt(tempFolder({ 'a.trace.json': `${earlier}`, 'b.trace.json': `${later}` }), NOW_SEC - 400);
    expect((await verdictOf(logdir, { totalSteps: 500 })).state).toBe('running');
  });

  test.each([0, 100])('a slow job that logs every 100th step is given time for them after step %i', async (to) => {
    const values = (step) => (step % 100 === 0 ? { ...falling(step), step_time: 50 } : {});
    const events = eventFile({ from: 0, to, stepSec: 50, startSec: NOW_SEC - 4000 - 50 * to, values });
    const logdir = writtenAt(tempFolder({ [LOG]: events }), NOW_SEC - 4000);
    expect((await verdictOf(logdir, { totalSteps: 500 })).state).toBe('running');
  });

  test('JSON lines are allowed the time that a buffer takes to fill', async () => {
    const lines = (endSec) =>
      Array.from(
        { length: 100 },
        (_, at) => `{"step":${at + 1},"time":${Math.round(endSec - 10 * (99 - at))},"loss":1}\n`,
      ).join('');
    const stateAfter = async (sec) =>
      (await verdictOf(writtenAt(tempFolder({ 'a.jsonl': lines(NOW_SEC - sec) }), NOW_SEC - sec), { totalSteps: 500 }))
        .state;
    expect([await stateAfter(1500), await stateAfter(3 * 3600)]).toEqual(['running', 'stalled']);
  });

  test('a writer that was seen to flush promptly is missed sooner, and the stall ends when it writes again', async () => {
    const logdir = silentFor(0);
    const watched = await attach(logdir);
    const write = (step) =>
      appendFileSync(
        join(logdir, LOG),
        scalars({ from: step, to: step, startSec: watched.nowSec + 1, values: falling }),
      );
    for (let step = 101; step <= 110; step++) {
      write(step);
      await watched.poll(1.5);
    }
    expect(verdictNow(await watched.poll(70), { totalSteps: 500 }).state).toBe('stalled');
    write(111);
    expect(verdictNow(await watched.poll(), { totalSteps: 500 }).state).toBe('running');
  });
});

describe('endings', () => {
  const OOM =
    'Traceback (most recent call last):\n  File "t.py", line 1, in <module>\ntorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB\n';

  test('an error log beside the events gives the cause', async () => {
    const { state, findings } = await verdictOf(silentFor(5, { files: { 'slurm-1.err': OOM } }));
    expect([state, findings]).toMatchObject([
      'failed',
      [{ code: 'crashed', step: 100, evidence: expect.stringContaining('CUDA out of memory') }],
    ]);
  });

  test("an earlier attempt's error does not count once the job runs again", async () => {
    const logdir = silentFor(1, { files: { 'slurm-1.err': OOM } });
    utimesSync(join(logdir, 'slurm-1.err'), NOW_SEC - 500, NOW_SEC - 500);
    expect(await verdictOf(logdir)).toMatchObject({ state: 'running', findings: [] });
  });

  test('an error after the last step is no failed training', async () => {
    expect(await verdictOf(silentFor(5, { files: { 'slurm-1.err': OOM } }), { totalSteps: 100 })).toMatchObject({
      state: 'finished',
      findings: [{ code: 'crashed', severity: 'warning' }],
    });
  });

  test("one rank's failure is the job's, and is named", async () => {
    const trace = (rank, args) =>
      `${new Trace(NOW_SEC - 10, { rank }).step(1, { model_forward: 1 }).event({ ph: 'i', name: 'trainwatch_end', args })}`;
    const verdict = await verdictOf(
      tempFolder({ 'a.trace.json': trace(0, { exit_code: 0 }), 'b.trace.json': trace(1, { signal: 'SIGSEGV' }) }),
    );
    expect(verdict).toMatchObject({ state: 'failed', findings: [{ code: 'crashed', rank: 1 }] });
  });
});
