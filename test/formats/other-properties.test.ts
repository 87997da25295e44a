// The split and mutate properties, for the formats whose own tests do not check both.
import { describe, test } from 'vitest';
import { expectSameWhereverSplit, expectSurvivesMutation } from '../support/format-properties.ts';
import { SAMPLES } from './samples.ts';

describe.each([
  'MLflow database',
  'trainer state',
  'Ludwig profiler',
  'settings',
  'CSV of several runs',
  'gzipped CSV',
  'JSON records',
  'JSON history',
])('%s', (format) => {
  test('reads the same wherever it is split', () => expectSameWhereverSplit(...SAMPLES[format], { numRuns: 6 }));
  // Neither a database's pages nor the rows that named a run can be checked.
  const evident = { 'MLflow database': [], 'CSV of several runs': [] }[format];
  test('survives damage', () => expectSurvivesMutation(...SAMPLES[format], { numRuns: 20, evident }));
});
