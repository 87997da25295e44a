import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { CORPUS } from '../support/folders.ts';
import { expectSameWhereverSplit, expectSurvivesMutation } from '../support/format-properties.ts';

/** The first log of a corpus case, cut short to keep the many readings quick. */
function logOf(caseName) {
  const folder = join(CORPUS, caseName, 'logs');
  const names = readdirSync(folder, { recursive: true }).sort();
  const name = names.find((each) => /tfevents|\.jsonl?$/.test(each));
  return [name, readFileSync(join(folder, name)).subarray(0, 12_000)];
}

describe.each(['tb-keras', 'tb-tf1-filewriter', 'tb-hf-trainer', 'one-logger-killed'])('%s', (caseName) => {
  const [name, bytes] = logOf(caseName);

  test('reads the same wherever it is split', () => expectSameWhereverSplit(name, bytes));

  test('survives damage', () => expectSurvivesMutation(name, bytes, { hasChecksums: caseName.startsWith('tb-') }));
});
