// The task: given a noisy point, say which of several interleaved spiral arms it lies on.
import type { Random } from './random.ts';

export const ARM_COUNT = 3;
const TURNS = 4;
const NOISE_STD = 0.012;

/** A point is encoded as sines and cosines of each coordinate: a small MLP learns tight curves poorly from x and y. */
const FREQUENCIES = [3, 8, 15, 23];
export const FEATURE_COUNT = FREQUENCIES.length * 4;

export interface Examples {
  /** One row of features per label. */
  features: Float64Array;
  labels: Uint8Array;
}

export function drawSpirals(count: number, random: Random): Examples {
  const features = new Float64Array(count * FEATURE_COUNT);
  const labels = new Uint8Array(count);
  let next = 0;
  for (let row = 0; row < count; row++) {
    const arm = random.below(ARM_COUNT);
    const radius = random.uniform();
    const angle = 2 * Math.PI * (radius * TURNS + arm / ARM_COUNT);
    labels[row] = arm;
    for (const direction of [Math.cos(angle), Math.sin(angle)]) {
      const coordinate = radius * direction + NOISE_STD * random.normal();
      for (const frequency of FREQUENCIES) {
        features[next++] = Math.sin(frequency * coordinate);
        features[next++] = Math.cos(frequency * coordinate);
      }
    }
  }
  return { features, labels };
}
