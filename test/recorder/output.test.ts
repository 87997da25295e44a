import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { contentsOf, readWhole } from '../support/format-properties.ts';
import { recordInMemory } from './recording.ts';
import { closedPaths } from './trace-reading.ts';

const { pid } = process;

async function spansRead(trace) {
  const { stats } = contentsOf(await readWhole('a.trace.json', trace));
  expect(stats.problems).toEqual([]);
  return stats.runs[0].spans.map(({ path, count, open, total_sec }) => [path.join('/'), count, open, total_sec]);
}

test('writes each kind of event as documented', () => {
  let timeUs = 1000;
  const { recorder, events } = recordInMemory({ rank: 0, worldSize: 2, nowUs: () => timeUs });
  recorder.settings({ total_steps: 30 });
  recorder.span('a "step"\n\t', () => (timeUs += 250), { step: 12 });
  recorder.scalars(12, { loss: 0.5, nan: Number.NaN, up: Infinity, down: -Infinity, missing: undefined });
  recorder.end();

  const args = { loss: 0.5, nan: 'NaN', up: 'Infinity', down: '-Infinity' };
  expect(events()).toEqual([
    { ph: 'M', name: 'trainwatch', pid, args: { version: 1, rank: 0, world_size: 2, host: 'n1' } },
    { ph: 'M', name: 'trainwatch_settings', pid, args: { total_steps: 30 } },
    { ph: 'B', name: 'a "step"\n\t', ts: 1000, pid, tid: 1, args: { step: 12 } },
    { ph: 'E', ts: 1250, pid, tid: 1 },
    { ph: 'C', name: 'scalars', ts: 1250, pid, tid: 1, step: 12, args },
    { ph: 'i', name: 'trainwatch_end', ts: 1250, pid, tid: 1, args: { exit_code: 0 } },
  ]);
});

test('spans nest across await and pass results through', async () => {
  const { recorder, events } = recordInMemory();
  const result = await recorder.span('outer', async () => {
    await recorder.span('first', () => nextTurn());
    return recorder.span('second', () => 7);
  });
  expect(result).toBe(7);
  expect(closedPaths(events())).toEqual(['outer/first', 'outer/second', 'outer']);
});

test('a throw or a rejection is recorded and reaches the job', async () => {
  const { recorder, events } = recordInMemory();
  const error = new RangeError('bad batch');
  const fail = () => {
    recorder.startSpan('never ended');
    throw error;
  };
  expect(() => recorder.span('sync', fail)).toThrow(error);
  await expect(recorder.span('async', () => nextTurn().then(fail))).rejects.toBe(error);
  const ends = events().filter(({ ph }) => ph === 'E');
  expect(ends.map(({ args }) => args?.error)).toEqual(Array(4).fill('RangeError: bad batch'));
});

test('overlapping spans keep their paths, and take up no new lane each time', async () => {
  const { recorder, trace, events } = recordInMemory({ nowUs: () => 5 });
  const task = (name) => recorder.span(name, () => nextTurn().then(() => recorder.span(`${name}1`, () => 0)));
  for (let step = 0; step < 50; step++) await recorder.span('step', () => Promise.all([task('a'), task('b')]));
  const counts = (await spansRead(trace())).map(([path, count]) => `${path} ${count}`);
  expect(counts.sort()).toEqual(['step 50', 'step/a 50', 'step/a/a1 50', 'step/b 50', 'step/b/b1 50']);
  expect(new Set(events().flatMap(({ tid }) => tid ?? [])).size).toBe(2);
});

test('a child that outlives its parent bends neither duration', async () => {
  let timeUs = 0;
  const { recorder, trace } = recordInMemory({ nowUs: () => timeUs });
  const { prefetch } = recorder.span('step', () => {
    const prefetch = recorder.span('load', () => nextTurn());
    timeUs += 1e6;
    return { prefetch };
  });
  expect(await spansRead(trace())).toEqual([
    ['step', 1, 0, 1],
    ['step/load', 0, 1, 0],
  ]);
  timeUs += 2e6;
  await prefetch;
  expect((await spansRead(trace()))[1]).toEqual(['step/load', 1, 0, 3]);
});

test('a started span is the parent of what follows, and may be ended twice, out of order or taken back', () => {
  const { recorder, events } = recordInMemory();
  const [outer, inner] = [recorder.startSpan('outer'), recorder.startSpan('inner')];
  recorder.span('work', () => recorder.startSpan('mistake').discard());
  outer.end();
  outer.end();
  inner.end();
  recorder.span('after', () => 0);
  expect(closedPaths(events())).toEqual(['outer/inner/work', 'outer', 'outer/inner', 'after']);
});

test.each([
  [{ exitCode: 3 }, { exit_code: 3 }],
  [{ signal: 'SIGTERM' }, { signal: 'SIGTERM' }],
  [{ error: new Error('diverged') }, { error: 'Error: diverged' }],
])('end(%o) closes the open spans and is the last event', (outcome, args) => {
  const { recorder, events } = recordInMemory();
  recorder.span('outer', () => recorder.span('inner', () => recorder.end(outcome)));
  recorder.scalars(1, { loss: 1 });
  recorder.end();
  expect(recorder.span('late', () => 7)).toBe(7);
  expect(closedPaths(events())).toEqual(['outer/inner', 'outer']);
  expect(events().at(-1)!.args).toEqual(args);
});

test('bad values are left out with a warning, and never thrown at the job', () => {
  const { recorder, events, warnings } = recordInMemory();
  const circular = { tokens: 10n, rate: Number.NaN };
  circular.self = circular;
  recorder.settings(circular);
  recorder.scalars(1, { text: 'high', loss: 2 });
  recorder.scalars(undefined, { loss: 3 });
  recorder.scalars(2, null);
  expect(recorder.span(Object.create(null), () => 7)).toBe(7);
  expect(recorder.phase('a', () => 8, { intervalSec: Number.NaN })).toBe(8);
  expect(
    events()
      .slice(1)
      .map(({ args }) => args),
  ).toEqual([{ tokens: '10', rate: 'NaN' }, { loss: 2 }]);
  expect(warnings).toHaveLength(5);
});

test('a full queue drops spans whole, counts every drop, and has room for each end', () => {
  const { recorder, events, trace } = recordInMemory({ queueBytes: 4096 });
  const loop = recorder.startSpan('loop');
  for (let step = 1; step <= 500; step++) {
    recorder.span('step', () => {
      if (step % 100 === 0) trace();
      recorder.span('förward', () => recorder.scalars(step, { loss: 1 }));
    });
  }
  for (let step = 1; step <= 100; step++) recorder.scalars(step, { loss: 1 });
  loop.end(new Error('x'.repeat(1000)));
  recorder.end();

  const otherEventCount = ['header', 'loop B', 'loop E', 'end'].length;
  const dropped = events().at(-1)!.args!.dropped_events;
  expect(new Set(closedPaths(events()))).toEqual(new Set(['loop', 'loop/step', 'loop/step/förward']));
  expect(dropped).toBeGreaterThan(0);
  expect(events().length + dropped).toBe(500 * 5 + 100 + otherEventCount);
});
