import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LATEST_SPANS } from '../../../src/formats/traces/chrome/complete-spans.ts';
import { LIMITS } from '../../../src/model/limits.ts';
import { expectSameWhereverSplit, expectSurvivesMutation, readWhole } from '../../support/format-properties.ts';
import { fileIn, groupIn, messagesIn, spansIn } from './reading.ts';

const NAME = 'job.trace.json';
const START = 1_790_000_000_000_000;

const begin = (name, at, args) => ({ ph: 'B', name, ts: START + at, pid: 1, tid: 1, args });
const end = (at) => ({ ph: 'E', ts: START + at, pid: 1, tid: 1 });
const whole = (name, at, dur, tid = 1) => ({ name, ph: 'X', ts: START + at, dur, pid: 1, tid });
const linesOf = (events) => events.map((event) => `${JSON.stringify(event)},\n`);
const traceOf = (events) => `[\n${linesOf(events).join('')}`;

describe('layouts', () => {
  const events = [begin('a "{😀', 0, { list: [{ x: '\\' }, {}] }), whole('c', 2, 1), whole('b', 1, 5), end(9), {}];
  const utf16 = Buffer.from(`\ufeff${traceOf(events)}`, 'utf16le');

  describe.each([
    ['one to a line', traceOf(events)],
    ['on one line', JSON.stringify(events)],
    ['on one line and not closed', JSON.stringify(events).slice(0, -1)],
    ['indented', JSON.stringify(events, null, 2)],
    ['on many lines without indent', JSON.stringify(events, null, 1).replace(/\n +/g, '\n')],
    ['in a document', JSON.stringify({ other: { a: [1] }, traceEvents: events, displayTimeUnit: 'ns' })],
    ['with a mark and CRLF', `\ufeff${traceOf(events).replaceAll('\n', '\r\n')}`],
    ['in UTF-16', utf16],
    ['in big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['gzipped', gzipSync(traceOf(events))],
    [
      'in two gzip members',
      Buffer.concat([gzipSync(traceOf(events).slice(0, 99)), gzipSync(Buffer.from(traceOf(events).slice(99)))]),
    ],
  ])('%s', (_, contents) => {
    test('gives the spans', async () => {
      const read = await readWhole(NAME, contents);

      expect(spansIn(read)).toEqual({ 'a "{😀': [1, 0, 9], 'a "{😀 > b': [1, 0, 5], 'a "{😀 > b > c': [1, 0, 1] });
      expect([fileIn(read).origin.format, fileIn(read).note, messagesIn(read)]).toEqual([
        'chrome-trace',
        undefined,
        [],
      ]);
    });
    test('reads the same wherever it is split', () => expectSameWhereverSplit(NAME, contents, { numRuns: 4 }));
    test('survives damage', () => expectSurvivesMutation(NAME, contents, { numRuns: 10 }));
  });

  test('a table with a column named ph is no trace', async () => {
    expect((await readWhole('soil.json', '[{"ph": 6.5, "ts": 1}]')).logs.store.files).not.toMatchObject([
      { origin: { format: 'chrome-trace' } },
    ]);
  });
});

describe('complete events', () => {
  test('nest by containment within a thread, allowing for rounding', async () => {
    const events = [whole('b', 0, 4), whole('a', 0, 10), whole('c', 6, 5), whole('d', 2, 1, 2), whole('e', 11, 1)];
    expect(Object.keys(spansIn(await readWhole(NAME, traceOf(events))))).toEqual(['a', 'a > b', 'a > c', 'd', 'e']);
  });

  test('move below a parent that is written long after them', async () => {
    const count = 2 * LATEST_SPANS;
    const steps = Array.from({ length: count }, (_, at) => [whole('work', 10 * at, 3), whole('step', 10 * at, 9)]);
    const trace = traceOf([...steps.flat(), whole('loop', 0, 10 * count)]);

    expect(spansIn(await readWhole(NAME, trace))).toEqual({
      loop: [1, 0, 10 * count],
      'loop > step': [count, 0, 9 * count],
      'loop > step > work': [count, 0, 3 * count],
    });
    await expectSameWhereverSplit(NAME, trace, { numRuns: 3 });
  });

  test('have no wall time when they do not count from the epoch', async () => {
    const read = await readWhole(NAME, traceOf([{ ...whole('a', 0, 1), ts: 5 }]));
    expect(groupIn(read, 'a').durations.wallAt(0)).toBeNaN();
  });
});

describe('damage among B and E events', () => {
  const STEPS = 5;
  const stepEvents = (step, at = 10 * step) => [
    ...[begin('step', at, { step }), begin('load', at), end(at + 1)],
    ...[begin('train', at + 2), end(at + 5), end(at + 9)],
  ];
  const steps = Array.from({ length: STEPS }, (_, step) => stepEvents(step));
  const lines = linesOf([begin('loop', 0), ...steps.flat(), end(100)]);
  const third = [13, 14, 15, 16, 17, 18];
  const readLines = (changed) => readWhole(NAME, `[\n${changed.join('')}`);

  /** No span has a path or a duration that it did not have, and few are missing. */
  function expectOnlyLost(read, mostLost) {
    const { loop, ...inner } = spansIn(read);
    expect(loop).toEqual([1, 0, 100]);
    expect(Object.keys(inner)).toEqual(['loop > step', 'loop > step > load', 'loop > step > train']);
    const found = Object.values(inner);
    expect(found.map(([count, open, total]) => [open, total / count])).toEqual([9, 1, 3].map((each) => [0, each]));
    expect(found.reduce((sum, [count]) => sum + count, 0)).toBeGreaterThanOrEqual(3 * STEPS - mostLost);
    expect(messagesIn(read)).toHaveLength(1);
  }

  describe.each(third)('on line %i', (at) => {
    test.each([
      ['torn', `${lines[at].slice(0, 30)}\n`],
      ['torn with no newline', lines[at].slice(0, 30)],
      ['without its brace', lines[at].slice(1)],
    ])('%s, costs one span', async (_, line) => expectOnlyLost(await readLines(lines.with(at, line)), 1));

    test('zeroed, costs its step at most', async () => {
      expectOnlyLost(await readLines(lines.with(at, '\0'.repeat(lines[at].length))), 3);
    });

    test.each(['oops\n', '{"ph":"C","name":"scalars","args":\n'])('%j before it costs nothing', async (line) => {
      expectOnlyLost(await readLines(lines.toSpliced(at, 0, line)), 0);
    });
  });

  test('a hole across two steps does not join them', async () => {
    expectOnlyLost(await readLines(lines.toSpliced(16, 6, '\0'.repeat(300))), 4);
  });

  test('an end that is gone without a trace is noticed at the next step', async () => {
    expectOnlyLost(await readLines(lines.toSpliced(18, 1)), 1);
  });

  test.each([
    ['longer than', `{"ph":"i","name":"${'x'.repeat(LIMITS.lineBytes)}"},\n`],
    ['not a trace event', `{"ph":"i","args":${'{"a":'.repeat(50_000)}\n`],
  ])('an event past a limit is skipped as %s', async (message, line) => {
    const read = await readLines(lines.toSpliced(13, 0, line));
    expectOnlyLost(read, 0);
    expect(messagesIn(read)[0]).toContain(message);
  });
});
