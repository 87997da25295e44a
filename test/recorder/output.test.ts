import { hostname } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Recorder } from '../../src/recorder/recorder.ts';
import { closedPaths, parseTrace, readTrace, temporaryFolder, traceTexts } from './trace-reading.ts';

const { pid } = process;

function startRecording() {
  const folder = temporaryFolder();
  return { recorder: new Recorder(folder), events: () => readTrace(folder) };
}

test('writes each kind of event as documented, into a folder that it creates', () => {
  const folder = join(temporaryFolder(), 'runs', 'a');
  let timeUs = 1000;
  const recorder = new Recorder(folder, { rank: 0, worldSize: 2, nowUs: () => timeUs });
  recorder.settings({ total_steps: 30 });
  recorder.span('a "step"\n', () => (timeUs += 250), { step: 12 });
  recorder.scalars(12, { loss: 0.5, nan: Number.NaN, up: Infinity, down: -Infinity });
  recorder.end();

  const args = { loss: 0.5, nan: 'NaN', up: 'Infinity', down: '-Infinity' };
  expect(readTrace(folder)).toEqual([
    { ph: 'M', name: 'trainwatch', pid, args: { version: 1, rank: 0, world_size: 2, host: hostname() } },
    { ph: 'M', name: 'trainwatch_settings', pid, args: { total_steps: 30 } },
    { ph: 'B', name: 'a "step"\n', ts: 1000, pid, tid: 1, args: { step: 12 } },
    { ph: 'E', ts: 1250, pid, tid: 1 },
    { ph: 'C', name: 'scalars', ts: 1250, pid, tid: 1, step: 12, args },
    { ph: 'i', name: 'trainwatch_end', ts: 1250, pid, tid: 1, args: { exit_code: 0 } },
  ]);
});

test('leaves out an unknown rank, and stamps whole microseconds since the epoch', () => {
  const { recorder, events } = startRecording();
  recorder.end();
  const [header, end] = events();
  expect(header!.args).toEqual({ version: 1, host: hostname() });
  expect(Number.isInteger(end!.ts)).toBe(true);
  expect(end!.ts! / (Date.now() * 1000)).toBeCloseTo(1, 3);
});

test('an open span is in the file while its work blocks the event loop', () => {
  const { recorder, events } = startRecording();
  expect(recorder.span('blocked', events).at(-1)).toMatchObject({ ph: 'B', name: 'blocked' });
});

test('recorders that start together get a file each', () => {
  const folder = temporaryFolder();
  for (const rank of [0, 1, 2]) new Recorder(folder, { rank, nowUs: () => 5 }).end();
  const ranks = traceTexts(folder).map((text) => parseTrace(text)[0]!.args!.rank);
  expect(ranks.sort()).toEqual([0, 1, 2]);
});

test('spans nest across await and pass results through', async () => {
  const { recorder, events } = startRecording();
  const result = await recorder.span('outer', async () => {
    await recorder.span('first', () => nextTurn());
    return recorder.span('second', () => 7);
  });
  expect(result).toBe(7);
  expect(closedPaths(events())).toEqual(['outer/first', 'outer/second', 'outer']);
});

test('a throw or a rejection is recorded and reaches the job', async () => {
  const { recorder, events } = startRecording();
  const error = new RangeError('bad batch');
  const fail = () => {
    throw error;
  };
  expect(() => recorder.span('sync', fail)).toThrow(error);
  await expect(recorder.span('async', () => nextTurn().then(fail))).rejects.toBe(error);
  const ends = events().filter(({ ph }) => ph === 'E');
  expect(ends.map(({ args }) => args?.error)).toEqual(['RangeError: bad batch', 'RangeError: bad batch']);
});

test('overlapping spans do not close or adopt each other', async () => {
  const { recorder, events } = startRecording();
  const task = (name: string) => recorder.span(name, () => nextTurn().then(() => recorder.span(`${name}1`, () => 0)));
  await Promise.all([task('a'), task('b')]);
  expect(closedPaths(events())).toEqual(['a/a1', 'a', 'b/b1', 'b']);
});

test('a span stays open until a child that it did not await ends', async () => {
  const { recorder, events } = startRecording();
  const { child } = recorder.span('parent', () => ({ child: recorder.span('child', () => nextTurn()) }));
  expect(events().map(({ ph }) => ph)).toEqual(['M', 'B', 'B']);
  await child;
  expect(closedPaths(events())).toEqual(['parent/child', 'parent']);
});

test.each([
  [{ exitCode: 3 }, { exit_code: 3 }],
  [{ signal: 'SIGTERM' }, { signal: 'SIGTERM' }],
  [{ error: new Error('diverged') }, { error: 'Error: diverged' }],
])('end(%o) closes the open spans and is the last event', (outcome, args) => {
  const { recorder, events } = startRecording();
  recorder.span('outer', () => recorder.span('inner', () => recorder.end(outcome)));
  recorder.scalars(1, { loss: 1 });
  recorder.end();
  expect(recorder.span('late', () => 7)).toBe(7);
  expect(closedPaths(events())).toEqual(['outer/inner', 'outer']);
  expect(events().at(-1)!.args).toEqual(args);
});
