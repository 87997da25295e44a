// A job's console holds whatever it prints: a trainer's lines and OpenTelemetry's spans alike.
import { expect, test } from 'vitest';
import { readWhole } from '../support/format-properties.ts';
import { SAMPLES } from './samples.ts';

const textOf = (format) => SAMPLES[format][1].toString();
const SPANS = textOf('console spans');
const statsOf = async (text) => (await readWhole('slurm-1.out', text)).stats;
const labelled = (task, text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => `${task}: ${line}\n`);

test.each(['Trainer console', 'Megatron console'])('%s and spans are both read, in either order', async (format) => {
  const lines = `${textOf(format)}\n`;
  const [{ metrics }] = (await statsOf(lines)).runs;
  const [{ spans }] = (await statsOf(SPANS)).runs;
  expect(metrics.length * spans.length).toBeGreaterThan(0);
  for (const text of [SPANS + lines, `${lines}${'starting up\n'.repeat(6000)}${SPANS}`]) {
    expect(await statsOf(text)).toMatchObject({ runs: [{ metrics, spans }], problems: [] });
  }
});

test('the spans of two tasks are read from their interleaved lines', async () => {
  const other = labelled(
    1,
    SPANS.replace(/"trace_id": "0x./g, '"trace_id": "0xf').replaceAll('_id": "0x', '_id": "0xe'),
  );
  const interleaved = labelled(0, SPANS).map((line, at) => line + other[at]);
  const [alone, together] = [await statsOf(SPANS), await statsOf(interleaved.join(''))];
  expect(together.problems).toEqual([]);
  expect(together.runs[0].spans.map(({ count }) => count)).toEqual(alone.runs[0].spans.map(({ count }) => 2 * count));
});
