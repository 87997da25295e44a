import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NOW_SEC } from '../support/clock.ts';
import { eventFile } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { codesOf, verdictOf } from '../support/verdicts.ts';
import { falling, finding, verdictOnScalars } from './jobs.ts';

const until = (lastGoodStep, spoiled) => (step) =>
  step <= lastGoodStep ? { loss: falling(step), grad_norm: 1 } : spoiled(step);

test.each([
  ['is shown', () => ({ loss: NaN, grad_norm: NaN }), 'loss has been NaN since step 96'],
  ['is logged as 0', () => ({ loss: 0, grad_norm: NaN }), 'logs the NaN loss as 0'],
  ['is left out', () => ({ grad_norm: NaN }), 'leaves the NaN loss out'],
])('a NaN loss that %s is critical', async (_, spoiled, words) => {
  const { findings } = await verdictOnScalars(100, until(95, spoiled));
  expect(findings).toMatchObject([finding('non_finite', 'critical', 96, words)]);
});

test('one NaN at the newest step may yet be a skipped step', async () => {
  const spoiled = () => ({ loss: NaN, grad_norm: NaN });
  expect((await verdictOnScalars(100, until(99, spoiled))).findings).toEqual([]);
});

test('fp16 may overflow from the first step while its scale comes down, but not for ever', async () => {
  const overflowing = (step) => ({ loss: 5, grad_norm: Infinity, loss_scale: Math.max(1, 2 ** (32 - step)) });
  expect(codesOf(await verdictOnScalars(15, overflowing))).toEqual([]);
  expect(codesOf(await verdictOnScalars(60, overflowing))).toEqual(['non_finite critical']);
});

test('gradients that overflow now and then are healthy, also at the newest step', async () => {
  const values = (step) => ({ loss: falling(step), grad_norm: step % 50 === 0 ? NaN : 1 });
  expect((await verdictOnScalars(200, values)).findings).toEqual([]);
});

test.each([
  ['with the gradients is a skipped step', Infinity, 'info'],
  ['alone is worth a look', 1, 'warning'],
])('a loss that overflows once %s', async (_, norm, severity) => {
  const values = (step) => (step === 50 ? { loss: NaN, grad_norm: norm } : { loss: falling(step), grad_norm: 1 });
  const { findings } = await verdictOnScalars(100, values);
  expect(findings).toMatchObject([finding('non_finite', severity, 50, 'recovered')]);
});

test('a loss that starts at 0 while fp16 overflows is no hidden NaN, until that lasts too long', async () => {
  const overflowing = () => ({ loss: 0, grad_norm: Infinity });
  expect(codesOf(await verdictOnScalars(4, overflowing))).not.toContain('non_finite critical');
  expect(codesOf(await verdictOnScalars(40, overflowing))).toContain('non_finite critical');
});

// biome-ignore format: one row per case
test.each([
  [{}, 'Restart from an earlier checkpoint if there is one'],
  [{ 'last.pt': 40 }, 'Restart from last.pt'],
  [{ 'last.pt': 90 }, 'The newest checkpoint, last.pt, was written after that. Restart from an earlier one if you kept any'],
  [{ 'last.pt': 90, 'best.pt': 40 }, 'The newest checkpoint, last.pt, was written after that. Restart from best.pt'],
  [{ 'step-20.pt': 20, 'step-40.pt': 40, 'step-60.pt': 60, 'step-80.pt': 80, 'step-99.pt': 99 }, 'The newest checkpoint, step-99.pt, was written after that. Restart from step-40.pt'],
  [{ 'copied.pt': 9000 }, 'Restart from an earlier checkpoint if there is one'],
])('the advice on a NaN from step 51 fits checkpoints saved at %o', async (saved, advice) => {
  const startSec = NOW_SEC - 100;
  const events = eventFile({ to: 100, startSec, values: until(50, () => ({ loss: NaN })) });
  const files = Object.fromEntries(Object.keys(saved).map((name) => [name, 'x']));
  const logdir = tempFolder({ 'events.out.tfevents.1.node': events, ...files });
  for (const [name, sec] of Object.entries(saved)) utimesSync(join(logdir, name), startSec + sec, startSec + sec);
  expect((await verdictOf(logdir)).findings[0].action).toBe(`${advice}; check the data and the learning rate there.`);
});
