import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contentsOf, readInPieces, readWhole } from '../support/format-properties.ts';
import { SAMPLES } from './samples.ts';

test.each(['event file', 'CSV', 'JSON lines', 'OneLogger', 'OTLP', 'Megatron console'])(
  'a gzipped %s reads as the plain one does',
  async (format) => {
    const [name, bytes] = SAMPLES[format];
    const plain = contentsOf(await readWhole(name, bytes));
    const packed = contentsOf(await readWhole(`${name}.1.gz`, gzipSync(bytes)));
    expect(packed.points).toEqual(plain.points);
    expect(packed.stats.runs[0].spans).toEqual(plain.stats.runs[0].spans);
  },
);

test('a gzipped data set is no log', async () => {
  const { logs } = await readWhole('shard-0.jsonl.gz', gzipSync('{"text": "a", "id": 1}\n'.repeat(9)));
  expect(logs.store.files).toEqual([]);
});

test('a last row without a newline is read, since the gzip stream is complete', async () => {
  const watched = await readWhole('metrics.csv.gz', gzipSync('step,loss\n1,0.75\n2,0.5'));
  expect(watched.points('loss')).toEqual([
    [1, 0.75],
    [2, 0.5],
  ]);
});

test('a last row that a further gzip member continues is read again', async () => {
  const members = ['step,loss\n1,0.75\n2,0.5', '25\n3,0.25\n'].map((text) => gzipSync(text));
  const watched = await readInPieces('metrics.csv.gz', Buffer.concat(members), [members[0].length]);
  expect(watched.points('loss')).toEqual([
    [1, 0.75],
    [2, 0.525],
    [3, 0.25],
  ]);
});

test("a last row that the job's buffer may have cut stays held back", async () => {
  const watched = await readWhole('metrics.csv.gz', gzipSync('step,loss\n1,0.75\n2,0.'.padEnd(4096, '5')));
  expect(watched.points('loss')).toEqual([[1, 0.75]]);
});
