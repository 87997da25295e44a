import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { START_SEC } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { curve, jobFiles, jobFolder } from './jobs.ts';

describe('compare', () => {
  test('takes the first as the baseline, and the newest job of each', () => {
    const cwd = tempFolder({
      ...jobFiles({ folder: 'old', hparams: 'lr: 0.0003\n' }),
      ...jobFiles({ folder: 'new/version_0' }),
      ...jobFiles({ folder: 'new/version_1', startSec: START_SEC + 9000, stepSec: 1.08, hparams: 'lr: 0.001\n' }),
    });
    const { status, stdout, stderr } = trainwatch(['compare', 'old', 'new'], { cwd });
    expect(status).toBe(0);
    expect(stderr).toMatch(/new holds 2 jobs.*version_1/);
    expect(stdout).toMatch(/step time +1.00 s +1.08 s +8% slower/);
    expect(stdout).toMatch(/lr +3e-4 → 1e-3/);
    expect(JSON.parse(trainwatch(['compare', 'old', 'new', '--json'], { cwd }).stdout)).toMatchObject({
      schema_version: '1.0',
      candidate: { job: 'new/version_1' },
      loss: { step: 300, within_noise: true },
      speed: { time_change: expect.closeTo(0.08), outcome: 'worse', provisional: false },
      peak_memory_bytes: { baseline: null, change: null, within_noise: null },
    });
  });

  test('exits 2 when a side has nothing to read', () => {
    expect(trainwatch(['compare', tempFolder(), jobFolder()]).status).toBe(2);
    expect(trainwatch(['compare', jobFolder(), join(tempFolder(), 'none')]).status).toBe(2);
  });
});

describe('check --baseline', () => {
  const memory = (gib) => ({ more: () => ({ memory_gib: gib }) });
  const met = (step_time, loss, more = {}) => ({ baseline_step_time: step_time, baseline_loss: loss, ...more });

  test.each([
    ['slower within the tolerance', {}, { stepSec: 1.04 }, [], 0, met(true, true)],
    ['slower past it', {}, { stepSec: 1.08 }, [], 1, met(false, true)],
    ['slower within a wider one', {}, { stepSec: 1.08 }, ['--tolerance', '10%'], 0, met(true, true)],
    ['past it but within the noise', {}, { stepSec: 1.01 }, ['--tolerance', '0'], 0, met(true, true)],
    ['a higher loss', {}, { loss: (step) => 1.2 * curve(step) }, [], 1, met(true, false)],
    ['a NaN loss', {}, { loss: (step) => (step > 200 ? Number.NaN : 3) }, [], 1, met(true, false)],
    ['a NaN baseline', { loss: () => Number.NaN }, {}, [], 3, met(true, null)],
    ['more memory', memory(10), memory(12), [], 1, met(true, true, { baseline_memory: false })],
    ['memory on one side', memory(10), {}, [], 3, met(true, true, { baseline_memory: null })],
    ['an unsettled speed', {}, { steps: 3, stepSec: 9 }, [], 3, met(null, true)],
    ['nothing to compare', { steps: 1, lossTag: 'x' }, { steps: 1, lossTag: 'x' }, [], 3, {}],
  ])('%s', (_, baseline, candidate, flags, code, expected) => {
    const args = ['check', jobFolder(candidate), '--baseline', jobFolder(baseline), '--json', ...flags];
    const { status, stdout } = trainwatch(args);
    expect(Object.fromEntries(JSON.parse(stdout).thresholds.map(({ name, met }) => [name, met]))).toEqual(expected);
    expect(status).toBe(code);
  });

  test('refuses an unreadable baseline before it waits, and a tolerance with no baseline', () => {
    expect(trainwatch(['check', tempFolder(), '--steps', '50', '--baseline', tempFolder()]).status).toBe(2);
    expect(trainwatch(['check', jobFolder(), '--tolerance', '5%']).status).toBe(2);
  });
});
