import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { TimelineView } from '../../src/engine/views/timeline.ts';
import { steadinessWords } from '../../src/wording/verdict.ts';
import { trainwatch } from '../support/cli.ts';
import { fileVersion, START_SEC, scalar } from '../support/event-files.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';
import { Trace } from '../support/traces.ts';
import { verdictAt, verdictOf, writtenAt } from '../support/verdicts.ts';

const NIGHT = join(ROOT, 'test/fixtures/endings/crashed-resumed-finished/logs');

async function eventsIn(logdir, job = {}) {
  const { logs, nowSec } = await attach(logdir);
  const engine = new Engine(logs, { job });
  return new TimelineView(engine).events(engine.chooseJob(nowSec), nowSec);
}

const brief = ({ kind, code, step }) => `${kind === 'finding' ? code : kind} ${step}`;
const withCode = (events, wanted) => events.filter(({ kind, code }) => kind === 'finding' && code === wanted);
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const falling = (step) => 1 + 100 / (step + 50);

function eventFile(from, to, { startSec = START_SEC, secOf = () => 1, lossOf = falling } = {}) {
  let sec = startSec;
  const records = range(from, to).map((step) => {
    sec += secOf(step);
    return scalar('loss', step, lossOf(step), sec);
  });
  return Buffer.concat([fileVersion(startSec), ...records]);
}
const logged = (...files) =>
  tempFolder(Object.fromEntries(files.map((file, at) => [`events.out.tfevents.${at}.a`, file])));

const printed = (from, to) =>
  range(from, to)
    .map((step) => `step ${step} loss ${falling(step).toFixed(4)}\n`)
    .join('');
const traceback = (error, label = '') =>
  ['Traceback (most recent call last):', '  File "train.py", line 9, in main', '    step()', error]
    .map((line) => `${label}${line}\n`)
    .join('');
const OUT_OF_MEMORY = 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB';

describe('a night with a spike, a slowdown, a stall, a crash and a resume', () => {
  test('is told in order, with times, the cause and the time lost', () => {
    const { events } = JSON.parse(trainwatch(['timeline', NIGHT, '--json']).stdout);
    expect(events.map(brief).join(', ')).toBe(
      'started 1, steady 2, checkpoint 200, loss_spike 300, recovered 301, checkpoint 400, slowdown 401, recovered 500, ' +
        'stalled 550, recovered 551, checkpoint 600, crashed 700, started 601, steady 604, checkpoint 800, ' +
        'checkpoint 1000, ended 1000',
    );
    const times = events.map(({ time }) => time);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(withCode(events, 'stalled')[0].lost_sec).toBeCloseTo(80, 0);
    expect(withCode(events, 'crashed')[0]).toMatchObject({
      cause: 'gpu_out_of_memory',
      time: expect.closeTo(1798199974.65, 1),
    });
    expect(events[0]).toMatchObject({ code: null, lost_sec: null });
  });

  test('has the stall and the wait in its split of all time', async () => {
    const { wallSplit } = await verdictOf(NIGHT);
    const totalSec = 185.4;
    expect(wallSplit.stalled * totalSec).toBeCloseTo(80, 0);
    expect(wallSplit.between_attempts * totalSec).toBeCloseTo(8.5, -0.5);
    expect(wallSplit.other).toBeLessThan(0.01);
    expect(Object.values(wallSplit).reduce((a, b) => a + b)).toBeCloseTo(1, 9);
  });

  test('opens the chart at an event, and goes back to the pane', async () => {
    const screen = new Screen(await attach(NIGHT), 100, 40).press('t');
    expect(screen.text).toMatch(/700 × the job failed: OutOfMemoryError/);
    screen.press('g', 'j', 'j', 'j', 'j', 'j', 'j', 'enter');
    expect(screen.snapshot.charts[0]).toMatchObject({ title: 'step time', cursor: { x: 401 } });
    screen.press('escape', 'k', 'k', 'k', 'enter');
    expect(screen.snapshot.charts[0]).toMatchObject({ title: 'train/loss', cursor: { x: 300 } });
  });

  test('is not worked out while the pane is closed', async () => {
    const spy = vi.spyOn(TimelineView.prototype, 'events');
    const screen = new Screen(await attach(NIGHT)).press('0');
    expect(screen.text).toContain('[0] console');
    expect(spy).not.toHaveBeenCalled();
    expect(screen.press('t').text).toContain('[t] timeline');
    expect(spy).toHaveBeenCalled();
    spy.mockRestore();
  });
});

test('a dashboard left open shows what one opened later does', async () => {
  const parts = [printed(1, 40), traceback(OUT_OF_MEMORY), 'nohup: ignoring input\n', printed(21, 30), printed(31, 60)];
  const logdir = tempFolder({ 'train.log': '' });
  const watched = await attach(logdir);
  const open = new Screen(watched, 100, 30).press('t');
  for (const part of parts) {
    appendFileSync(join(logdir, 'train.log'), part);
    await watched.poll(0.01);
    await watched.poll(5);
    expect(open.snapshot.job.timeline.total).toBeGreaterThan(0);
  }
  const rows = open.snapshot.job.timeline.rows.map(brief);
  expect(rows).toEqual(['started 1', 'crashed 40', 'started 21']);
  expect((await eventsIn(logdir)).map(brief)).toEqual(rows);
});

describe('earlier deaths in a console log', () => {
  test('each keep their cause and step, without their secrets', async () => {
    const second = traceback('ValueError: cannot reach postgresql://lab:hunter2@db/runs');
    const log = printed(1, 40) + traceback(OUT_OF_MEMORY) + printed(21, 70) + second + printed(61, 90);
    const crashes = withCode(await eventsIn(tempFolder({ 'train.log': log })), 'crashed');
    expect(crashes.map(({ step, cause, attempt }) => [step, cause, attempt])).toEqual([
      [40, 'gpu_out_of_memory', 0],
      [70, 'exception', 1],
    ]);
    expect(crashes[1].message).toContain('lab:***@db');
  });

  test('do not include an error that the job outlived', async () => {
    const log = printed(1, 40) + traceback('ConnectionError: try again') + printed(41, 90);
    expect(withCode(await eventsIn(tempFolder({ 'train.log': log })), 'crashed')).toEqual([]);
  });

  test('are bounded, and the newest are kept', async () => {
    const log = range(1, 80).map(
      (nth) => printed(10 * nth, 10 * nth + 15) + traceback(`ValueError: bad shard 'part-${nth}x'`),
    );
    const crashes = withCode(await eventsIn(tempFolder({ 'train.log': log.join('') })), 'crashed');
    expect(crashes).toHaveLength(51);
    expect(crashes.at(-2)).toMatchObject({ step: 805, message: expect.stringContaining('part-79x') });
  });
});

test('a NaN in steps that a restart took back is still told', async () => {
  const first = eventFile(1, 200, { lossOf: (step) => (step < 180 ? falling(step) : Number.NaN) });
  const events = await eventsIn(logged(first, eventFile(151, 300, { startSec: START_SEC + 500 })));
  expect(withCode(events, 'non_finite')).toMatchObject([{ step: 180, attempt: 0, wallSec: START_SEC + 180 }]);
  expect(events.findLast(({ kind }) => kind === 'started').lostSec).toBeCloseTo(300 + 50);
});

test.each([
  ['at one interval are no stalls', [200, 400, 600], []],
  ['at odd steps are stalls', [173, 420, 611], [172, 419, 610]],
])('long pauses %s', async (_, steps, stalls) => {
  const events = await eventsIn(logged(eventFile(1, 700, { secOf: (step) => (steps.includes(step) ? 121 : 1) })));
  expect(withCode(events, 'stalled').map(({ step }) => step)).toEqual(stalls);
});

test('a hang that a time-out ends is a stall, and a long save is not', async () => {
  const trace = new Trace(START_SEC).begin('training_loop');
  for (const step of range(1, 300)) {
    trace.step(step, { model_forward: 1 }, { loss: falling(step) });
    if (step === 137) trace.span('checkpoint_save_sync', 200);
  }
  trace.wait(500).event({ ph: 'i', name: 'trainwatch_end', args: { error: 'RuntimeError: timed out' } });
  const logdir = tempFolder({ 'a.trace.json': String(trace) });
  expect(withCode(await eventsIn(logdir), 'stalled')).toMatchObject([{ step: 300, lostSec: 500 }]);
  expect((await verdictOf(logdir)).wallSplit).toMatchObject({
    stalled: expect.closeTo(0.5),
    checkpoints: expect.closeTo(0.2),
  });
});

test('a stall that goes on counts in the split', async () => {
  const { logs } = await attach(logged(eventFile(1, 300)));
  const engine = new Engine(logs, { job: { totalSteps: 1000 } });
  const { state, wallSplit } = verdictAt(engine, logs.jobs[0].lastDataSec + 900);
  expect([state, wallSplit.stalled]).toEqual(['stalled', expect.closeTo(0.75)]);
});

test('--since leaves out what is older', () => {
  const nowSec = Date.now() / 1000;
  const logdir = logged(
    eventFile(1, 100, { startSec: nowSec - 9000 }),
    eventFile(51, 200, { startSec: nowSec - 1800 }),
  );
  const { events } = JSON.parse(trainwatch(['timeline', logdir, '--json', '--since', '1h']).stdout);
  expect(brief(events[0])).toBe('started 51');
});

test('a job that only crashed has a timeline, and an empty folder is wrong usage', () => {
  const logdir = tempFolder({ 'slurm-7.out': traceback("ModuleNotFoundError: No module named 'torch'") });
  writtenAt(logdir, START_SEC);
  expect(trainwatch(['timeline', logdir]).stdout).toMatch(/crashed .*No module named 'torch'.*\nended /);
  expect(trainwatch(['timeline', tempFolder()])).toMatchObject({ status: 2, stdout: '' });
});

test('a job that dies at the same step each time has each crash before its restart', async () => {
  const log = range(1, 3).map((attempt) => printed(1, 30) + traceback(`KeyError: ${attempt}`));
  const events = await eventsIn(tempFolder({ 'train.log': log.join('') }));
  expect(events.map(brief).join(', ')).toBe(Array(3).fill('started 1, crashed 30').join(', '));
});

describe('an attempt that starts from the beginning', () => {
  const restartIn = async (logdir, job = {}) =>
    (await eventsIn(logdir, job)).findLast(({ kind }) => kind === 'started');
  const twice = () => logged(eventFile(1, 400), eventFile(1, 200, { startSec: START_SEC + 500 }));

  test.each([undefined, 400])('loses nothing after a whole run, with a total of %s', async (totalSteps) => {
    const restart = await restartIn(twice(), { totalSteps });
    expect([restart.message, restart.lostSec]).toEqual(['started again from the beginning, after step 400', undefined]);
    expect((await verdictOf(twice(), { totalSteps })).wallSplit.redone).toBe(0);
  });

  test('has to redo a run that had steps left', async () => {
    expect(await restartIn(twice(), { totalSteps: 1000 })).toMatchObject({ lostSec: 500 });
  });

  test.each([
    [{ exit_code: 0 }, 'started again from the beginning'],
    [{ error: 'KeyError: 3' }, '100 steps to redo'],
  ])('goes by how the trace before it ended: %o', async (args, words) => {
    const traces = [0, 1].map((at) => {
      const trace = new Trace(START_SEC + 200 * at, {}, 1 + at);
      for (const step of range(1, 100)) trace.step(step, { model_forward: 1 }, { loss: falling(step) });
      return [`${at}.trace.json`, String(at === 0 ? trace.event({ ph: 'i', name: 'trainwatch_end', args }) : trace)];
    });
    expect((await restartIn(tempFolder(Object.fromEntries(traces)))).message).toContain(words);
  });
});

test.each([
  [300, Infinity, /^steady since step 2$/],
  [300, 131, /^steady since step 131$/],
  [5000, 1000, /^steady since step 1,\d{3}$/],
])('%s steps that slow down at step %s are %s', async (steps, slowFrom, words) => {
  const { speed } = await verdictOf(logged(eventFile(1, steps, { secOf: (step) => (step < slowFrom ? 1 : 1.1) })));
  expect(steadinessWords(speed, 'running')).toMatch(words);
  expect(speed.steadyFromStep).toBe(2);
});
