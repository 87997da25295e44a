import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { REMEMBERED_SPANS } from '../../../src/formats/traces/parent-links.ts';
import { expectSameWhereverSplit, expectSurvivesMutation, readWhole } from '../../support/format-properties.ts';
import { corpusFile, expectCorpusSpans, fileIn, groupIn, jsonLines, messagesIn, spansIn, WAITING } from './reading.ts';

const OTLP = corpusFile('trace-otlp', 'traces.jsonl');
/** The documented limit. */
const AWAITED_PARENTS = 4096;
const CONSOLE = corpusFile('trace-otel-console', 'spans.log');

const START = { startTimeUnixNano: '1798170770000000000', endTimeUnixNano: '1798170770000001000' };
const span = (name, spanId, parentSpanId, more) => ({ traceId: 'ab', spanId, parentSpanId, name, ...START, ...more });
const request = (spans, attributes = []) => ({
  resourceSpans: [{ resource: { attributes }, scopeSpans: [{ spans }] }],
});
const readSpans = (spans) => readWhole('t.jsonl', jsonLines(spans.map((each) => request([each]))));

describe.each([
  ['trace-otlp', 'traces.jsonl', OTLP],
  ['trace-otel-console', 'slurm-1.out', CONSOLE],
])('%s', (name, file, bytes) => {
  test('gives the spans that the SDK recorded', () => expectCorpusSpans(name));
  test('reads the same wherever it is split', () => expectSameWhereverSplit(file, bytes, { numRuns: 8 }));
  test('survives damage', () => expectSurvivesMutation(file, bytes, { numRuns: 15 }));

  test('gives errors, steps and the writer', async () => {
    const read = await readWhole(file, bytes);

    expect(groupIn(read, 'checkpoint_save_sync').nodes).toMatchObject([
      { errors: 1, lastError: 'OSError: [Errno 28] No space left on device' },
    ]);
    expect(groupIn(read, 'training_single_iteration').durations.stepAt(11)).toBe(12);
    expect(fileIn(read).knownFacts).toMatchObject({ host: 'node01', rank: 0 });
  });
});

describe('parents by id', () => {
  const family = [span('a', '1'), span('b', '2', '1'), span('b', '3', '1'), span('c', '4', '2'), span('c', '5', '3')];

  test('give one tree in any order', () => {
    const isSame = async (spans) => {
      expect(spansIn(await readSpans(spans))).toEqual({ a: [1, 0, 1], 'a > b': [2, 0, 2], 'a > b > c': [2, 0, 2] });
    };
    return fc.assert(fc.asyncProperty(fc.shuffledSubarray(family, { minLength: 5 }), isSame), { seed: 1, numRuns: 40 });
  });

  test('wait under a placeholder', async () => {
    const expected = { [`${WAITING} > b`]: [2, 0, 2], [`${WAITING} > b > c`]: [2, 0, 2] };
    expect(spansIn(await readSpans(family.slice(1)))).toEqual(expected);
  });

  test('count a span that was sent twice once, and a reused id twice', async () => {
    const later = span('a', '1', '', { startTimeUnixNano: '1798170771000000000', endTimeUnixNano: 1798170771e9 });
    expect(spansIn(await readSpans([family[0], family[0], later]))).toEqual({ a: [2, 0, 1] });
  });

  test('do not mix traces, and ignore the case of hex', async () => {
    const read = await readSpans([
      span('a', 'F1', '0000'),
      span('b', '2', 'f1'),
      span('c', '3', 'f1', { traceId: 'c' }),
    ]);
    expect(Object.keys(spansIn(read))).toEqual(['a', 'a > b', `${WAITING} > c`]);
  });

  test('report a cycle', async () => {
    const read = await readSpans([span('a', '1', '2'), span('b', '2', '1'), span('c', '3', '3')]);
    expect(spansIn(read)).toEqual({ [`${WAITING} > a`]: [1, 0, 1] });
    expect(messagesIn(read)).toEqual(Array(2).fill(expect.stringContaining('its own ancestor')));
  });

  test('are remembered while spans arrive below them', async () => {
    const many = Array.from({ length: 2.1 * REMEMBERED_SPANS }, (_, at) => span('c', `c${at}`, '2'));
    const batches = [family.slice(0, 2), many.slice(0, 50_000), many.slice(50_000), [span('late', '9', '1')]];
    const read = await readWhole('t.jsonl', jsonLines(batches.map((spans) => request(spans))));
    expect(Object.keys(spansIn(read))).toEqual(['a', 'a > b', 'a > b > c', 'a > late']);
  });

  test('that never come are given up, and their children kept', async () => {
    const count = 2 * AWAITED_PARENTS;
    const read = await readSpans(Array.from({ length: count }, (_, at) => span('a', `a${at}`, `b${at}`)));
    expect(spansIn(read)).toEqual({ [`${WAITING} > a`]: [count, 0, count] });
    expect(fileIn(read).spanTree.placeholders.size).toBeLessThanOrEqual(AWAITED_PARENTS + 1);
    expect(messagesIn(read)).toEqual([expect.stringContaining('parents are missing')]);
  });
});

test('OTLP skips other signals, and has no rank when several share the file', async () => {
  const ofRank = (rank) => request([span('a', `${rank}1`)], [{ key: 'rank', value: { intValue: `${rank}` } }]);
  const read = await readWhole('t.json', jsonLines([{ resourceMetrics: [] }, ofRank(0), ofRank(1), ofRank(0)]));

  expect([spansIn(read), messagesIn(read)]).toEqual([{ a: [2, 0, 2] }, []]);
  expect(fileIn(read).knownFacts.rank).toBeUndefined();
});

describe('console spans', () => {
  const text = CONSOLE.toString();
  const countIn = (read) => Object.values(spansIn(read)).reduce((sum, [count]) => sum + count, 0);

  test.each([
    ['a printed config', text.replaceAll('\n}\n', '\n}\nepoch 1 {\n{\n    "lr": 1\n}\n}\n')],
    ['a progress bar before the brace', text.replaceAll('\n{\n', '\n\r 5%|#  | 1/20 [00:01<00:19]{\n')],
    ['a line printed inside an object', text.replaceAll('    "links"', 'warning: slow\n    "links"')],
    ['a lost opening brace', text.slice(2)],
    ['CRLF and no last newline', text.trimEnd().replaceAll('\n', '\r\n')],
    ['one span to a line', text.replace(/\n(?!\{)\s*/g, ' ').replaceAll('{ ', '{')],
  ])('are read through %s', async (_, changed) => {
    expect((await readWhole('job.log', changed)).stats).toEqual((await readWhole('job.log', text)).stats);
  });

  test.each([
    ['its end', text.replace('\n}\n', '\n')],
    ['its start', text.slice(text.indexOf('    "context"'))],
  ])('cost one span when it lost %s', async (_, changed) => {
    const read = await readWhole('job.log', changed);
    expect(countIn(read)).toBe(countIn(await readWhole('job.log', text)) - 1);
    expect(read.stats.problems).toMatchObject([{ offset: 0, message: 'a span that is cut short or damaged' }]);
  });
});
