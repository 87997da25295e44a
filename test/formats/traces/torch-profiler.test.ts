import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../../support/folders.ts';
import {
  expectSameWhereverSplit,
  expectSurvivesMutation,
  readInPieces,
  readWhole,
} from '../../support/format-properties.ts';
import { attach } from '../../support/logs.ts';
import { corpusFile, expectCorpusSpans, fileIn, groupIn, messagesIn, spansIn } from './reading.ts';

const TEXT = corpusFile('trace-torch-profiler', 'plain/node01_15584.1798170771748811325.pt.trace.json').toString();
const GZIP = corpusFile('trace-torch-profiler', 'gzip/node01_15584.1798170771887066617.pt.trace.json.gz');
const BASE = '"baseTimeNanoseconds": 1790857026000000000,';

const soundSpans = async () => spansIn(await readWhole('t.json', TEXT));

test('gives the annotations that the profiler recorded', () => expectCorpusSpans('trace-torch-profiler'));

describe.each([
  ['t.json', TEXT],
  ['t.json.gz', GZIP],
])('%s', (name, contents) => {
  test('reads the same wherever it is split', () => expectSameWhereverSplit(name, contents, { numRuns: 8 }));
  test('survives damage', () => expectSurvivesMutation(name, contents, { numRuns: 20 }));
});

test.each([
  ['before', TEXT],
  ['after', TEXT.replace(BASE, '').replace('"traceName"', `${BASE} "traceName"`)],
])('gives steps and wall times, with the base time %s the events', async (_, text) => {
  const read = await readInPieces('t.json', Buffer.from(text), [20_000, text.indexOf('"traceName"') - 10]);
  const { durations } = groupIn(read, 'ProfilerStep*');

  expect(fileIn(read).origin.format).toBe('torch-profiler');
  expect([0, 1, 2].map((at) => durations.stepAt(at))).toEqual([2, 3, 4]);
  expect(durations.wallAt(0)).toBeCloseTo(1790857026 + 7313745.727621, 5);
});

test('gives the rank, also when the process groups fill the head', async () => {
  const info = { pg_config: [{ ranks: Array.from({ length: 20_000 }, (_, at) => at) }], rank: 3, world_size: 20_000 };
  const read = await readWhole('t.json', TEXT.replace(BASE, `"distributedInfo": ${JSON.stringify(info)}, ${BASE}`));

  expect(fileIn(read).knownFacts).toEqual({ rank: 3, worldSize: 20_000 });
  expect(spansIn(read)).toEqual(await soundSpans());
});

test.each(['a"b', '{"device": "cpu"}(12): run', 'C:\\cuda\\', 'a\nb', '\x01'])(
  'the unescaped operator name %j is no problem',
  async (name) => {
    const read = await readWhole('t.json', TEXT.replaceAll('aten::empty', name));
    expect([spansIn(read), messagesIn(read)]).toEqual([await soundSpans(), []]);
  },
);

test("a GPU's copy of an annotation is left out", async () => {
  const text = TEXT.replaceAll('"cpu_op"', '"gpu_user_annotation"');
  expect(spansIn(await readWhole('t.json', text))).toEqual(await soundSpans());
});

test.each([
  ['an annotation', TEXT.replace('"name": "loss"', '"name": "lo"ss"')],
  ['the start of the list', TEXT.replace('"traceEvents"', '"traceEv\0nts"')],
  ['an operator, by a hole', TEXT.replace('aten::randn', '\0\0\0\0')],
])('damage to %s is reported, and the rest is read', async (_, text) => {
  const read = await readWhole('t.json', text);

  expect(messagesIn(read)).toHaveLength(1);
  expect(spansIn(read)['ProfilerStep* > backward'][0]).toBeGreaterThanOrEqual(2);
});

test('a cut document shows what it holds, with a note', async () => {
  const read = await readWhole('t.json', TEXT.slice(0, 5000));

  expect([spansIn(read)['ProfilerStep*'][0], messagesIn(read)]).toEqual([1, []]);
  expect(fileIn(read).note.message).toContain('cut short');
});

describe('gzip', () => {
  test.each([1, 8, 5000])('cut by %i bytes is waited for, with a note until it is whole', async (missing) => {
    const cut = await readWhole('t.json.gz', GZIP.subarray(0, -missing));
    expect([spansIn(cut), messagesIn(cut)]).toEqual([{}, []]);
    expect(fileIn(cut).note.message).toContain('cut short');
    expect(fileIn(await readInPieces('t.json.gz', GZIP, [GZIP.length - missing])).note).toBeUndefined();
  });

  test.each([
    ['a profiler trace', TEXT],
    ['an array', '[{"ph":"B","name":"a","ts":1,"pid":4877}]'],
  ])('with a bad checksum shows nothing of %s', async (_, text) => {
    const stored = gzipSync(text, { level: 0 });
    stored.write('5', stored.indexOf('4877'));
    const read = await readWhole('t.json.gz', stored);

    expect(spansIn(read)).toEqual({});
    expect(messagesIn(read)).toEqual(['the gzip checksum does not match, so the file is skipped']);
  });

  test('that is a bomb is given up early', async () => {
    const spaces = gzipSync(Buffer.alloc(1 << 24, ' '));
    const read = await readWhole(
      't.json.gz',
      Buffer.concat([gzipSync(TEXT.slice(0, TEXT.indexOf('"traceEvents"'))), ...Array(4000).fill(spaces)]),
    );
    expect(read.stats.problems).toMatchObject([{ message: expect.stringContaining('600 times its size') }]);
    expect(read.stats.problems[0].offset).toBeLessThan(6 * spaces.length);
  });

  test('that is rewritten in place is read again', async () => {
    const folder = tempFolder({ 't.json.gz': GZIP });
    const watched = await attach(folder);
    writeFileSync(join(folder, 't.json.gz'), gzipSync(TEXT, { level: 0 }));
    expect(spansIn(await watched.settle())).toEqual(await soundSpans());
  });
});
