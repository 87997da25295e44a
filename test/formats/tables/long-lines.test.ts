import { expect, test } from 'vitest';
import { read } from './reading.ts';

const LAYERS = Array.from({ length: 5000 }, (_, at) => `layer${at}/grad_norm`);
const NORMS = Object.fromEntries(LAYERS.map((name) => [name, 0.5]));
const lines = (rows) => rows.map((row) => `${Array.isArray(row) ? row : JSON.stringify(row)}\n`).join('');

test.each([
  [
    'a header',
    'm.csv',
    [
      ['step', 'loss', ...LAYERS],
      [1, 9, ...Object.values(NORMS)],
    ],
  ],
  ['a row', 'm.jsonl', [{ step: 1, loss: 9, ...NORMS }]],
  ['a config', 'm.jsonl', [{ config: { prompt: 'x'.repeat(100_000) } }, { step: 1, loss: 9 }]],
])("%s longer than a file's head does not hide the log", async (_, name, rows) => {
  const { series, problems } = await read(name, lines(rows));
  expect([series.loss, problems]).toEqual(['1=9', []]);
});
