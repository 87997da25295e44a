import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { CORPUS } from '../../support/folders.ts';
import { expectSameWhereverSplit, expectSurvivesMutation } from '../../support/format-properties.ts';

const real = (path) => readFileSync(join(CORPUS, path));
const ROUGH = 'Run 3\r\n\r\nstep;note;loss\r\n1;"a\r\nb";2,125\r\n2;é;0,5\r\n\r\n3;;1;9\r\n4;"open;1\r\n5;;0,25\r\n';

describe.each([
  ['lightning.csv', real('csv-lightning/logs/lightning_logs/version_0/metrics.csv')],
  ['restarted.csv', real('csv-fault-repeated-header/logs/training.csv')],
  ['torn.jsonl', real('jsonl-fault-nan-and-torn-line/logs/metrics.jsonl')],
])('%s', (name, bytes) => {
  test('reads the same wherever it is split', () => expectSameWhereverSplit(name, bytes));
  test('survives damage', () => expectSurvivesMutation(name, bytes));
});

test.each([
  ['rough.csv', ROUGH],
  ['wide.csv', Buffer.from(`\ufeff${ROUGH}`, 'utf16le')],
  ['rough.jsonl', '{"seed": 1}\n[\n{"step": 1, "loss": 2},\n\n{"step": 2, "lo{"step": 3, "loss": 1}\n]'],
])('%s reads the same wherever it is split', (name, contents) => expectSameWhereverSplit(name, contents));
