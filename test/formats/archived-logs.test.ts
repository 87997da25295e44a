import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contentsOf, readWhole } from '../support/format-properties.ts';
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
