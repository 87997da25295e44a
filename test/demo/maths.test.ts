import { expect, test } from 'vitest';
import { Adam } from '../../demo/adam.ts';
import { crossEntropy } from '../../demo/cross-entropy.ts';
import { learningRateAt, PEAK_LEARNING_RATE } from '../../demo/learning-rate.ts';
import { Mlp } from '../../demo/mlp.ts';
import { Random } from '../../demo/random.ts';
import { ARM_COUNT, drawSpirals, FEATURE_COUNT } from '../../demo/spirals.ts';

test('backpropagation matches finite differences for every parameter', () => {
  const random = new Random(7);
  const model = new Mlp([FEATURE_COUNT, 5, 4, ARM_COUNT], random);
  const { features, labels } = drawSpirals(6, random);
  const pass = model.forward(features);
  const { logitGradients } = crossEntropy(pass.logits, labels);
  // The first pass leaves gradients behind for zeroGradients to clear.
  model.backward(pass, logitGradients);
  model.zeroGradients();
  model.backward(pass, logitGradients);

  const nudge = 1e-5;
  const loss = () => crossEntropy(model.forward(features).logits, labels).loss;
  const slopes = model.parameters.flatMap(({ values }) =>
    [...values].map((value, index) => {
      values[index] = value + nudge;
      const above = loss();
      values[index] = value - nudge;
      const below = loss();
      values[index] = value;
      return (above - below) / (2 * nudge);
    }),
  );
  const gradients = model.parameters.flatMap((parameter) => [...parameter.gradients]);
  expect(gradients).toEqual(slopes.map((slope) => expect.closeTo(slope, 8)));
  expect(model.gradientNorm()).toBeCloseTo(Math.hypot(...slopes), 7);
  expect(model.gradientNorm()).toBeGreaterThan(0.01);
});

test('cross-entropy stays finite on huge logits', () => {
  const { loss, accuracy } = crossEntropy(Float64Array.of(1000, 0, 1000, 0), Uint8Array.of(0, 1));
  expect({ loss, accuracy }).toEqual({ loss: 500, accuracy: 0.5 });
});

test("Adam's first update is one learning rate against the gradient, whatever its size", () => {
  const values = Float64Array.of(1, 1);
  new Adam([{ values, gradients: Float64Array.of(50, -0.01) }]).update(0.1);
  expect([...values]).toEqual([expect.closeTo(0.9, 5), expect.closeTo(1.1, 5)]);
});

test('the learning rate warms up to its peak and then decays', () => {
  const shareOfPeak = (step: number) => learningRateAt(step, 1040) / PEAK_LEARNING_RATE;
  const expected = [0.025, 0.5, 1, 0.8565, 0.51, 0.02];
  expect([1, 20, 40, 290, 540, 1040].map(shareOfPeak)).toEqual(expected.map((share) => expect.closeTo(share, 3)));
});
