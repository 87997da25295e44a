import { expect, test } from 'vitest';
import { codesOf } from '../support/verdicts.ts';
import { falling, finding, verdictOnScalars, whyNotJudged } from './jobs.ts';

const spiking = (step) => falling(step) * (step === 200 ? 5 : 1);
const climbing = (step) => falling(step) * (step > 200 ? 1.03 ** (step - 200) : 1);
const asLoss = (curve) => (step, random) => ({ loss: curve(step) * random.factor(0.01) });

test('a spike is named with its step', async () => {
  const { findings } = await verdictOnScalars(300, asLoss(spiking));
  expect(findings).toMatchObject([finding('loss_spike', 'warning', 200, 'spiked from 1.')]);
});

test.each([
  [260, 'warning'],
  [400, 'critical'],
])('a loss that has climbed from step 200 to step %i is diverging: %s', async (steps, severity) => {
  const { findings } = await verdictOnScalars(steps, asLoss(climbing));
  expect(findings).toMatchObject([
    { code: 'diverging', severity, step: expect.toSatisfy((at) => at > 200 && at < 240) },
  ]);
});

test.each(['rollout/ep_rew_mean', 'loss_D'])('beside %s, the same curves are not judged', async (tag) => {
  for (const curve of [spiking, climbing]) {
    const verdict = await verdictOnScalars(400, (step) => ({ loss: curve(step), [tag]: 1 }));
    expect(verdict.findings).toEqual([]);
    expect(whyNotJudged(verdict, 'diverging')).toMatch(/reinforcement learning or of a GAN/);
  }
});

test.each([
  ['a policy gradient about zero', (_, random) => random.heavy()],
  ["a value function's growing error", (step, random) => (1 + step / 40) * random.factor(0.5)],
  ["a generator's swings", (step, random) => (2 + Math.sin(step / 9) + step / 300) * random.factor(0.2)],
])('under a plain name, %s is healthy', async (_, curve) => {
  expect(codesOf(await verdictOnScalars(400, (step, random) => ({ loss: curve(step, random) })))).toEqual([]);
});

test.each([
  ['jumps at each epoch and falls within it', (done) => 1.8 - 0.8 * done],
  ['drops at each epoch and rises within it', (done) => 1 + 0.6 * done],
])('a loss that %s is healthy wherever it is looked at', async (_, tooth) => {
  const sawtooth = asLoss((step) => falling(step) * tooth((step % 80) / 80));
  for (const steps of [82, 120, 159, 162, 239, 245, 399])
    expect(codesOf(await verdictOnScalars(steps, sawtooth)), `at step ${steps}`).toEqual([]);
});
