// Finds where the speed last changed, so that the speed shown is the current one and not a mean over all.

import { clamp } from '../../model/clamp.ts';
import { bestPrefix, median, noiseOf } from '../numbers/robust.ts';

export const LEAST_SHIFT = 0.04;
const SHIFT_SIGMAS = 5;

/** The position at which the latest level of `logs` begins. A level lasts at least `fewest` samples. */
export function latestLevelStart(logs: readonly number[], fewest: number): number {
  const sigma = noiseOf(logs);
  let start = 0;
  for (let split = bestSplit(logs, fewest, sigma); split > 0; split = bestSplit(logs.slice(start), fewest, sigma))
    start += split;
  return start;
}

/** 0 when no shift is both large enough to matter and too large to be noise. */
function bestSplit(logs: readonly number[], fewest: number, sigma: number): number {
  const count = logs.length;
  if (count <= fewest) return 0;
  // Outliers are clipped, so that a few very slow steps do not pass for a level.
  const [middle, reach] = [median(logs), Math.max(4 * sigma, 3 * LEAST_SHIFT)];
  const clipped = logs.map((log) => clamp(log, middle - reach, middle + reach));
  const total = clipped.reduce((sum, log) => sum + log, 0);
  let best = { split: 0, score: 0 };
  let before = 0;
  for (let split = 1; split <= count - fewest; split++) {
    before += clipped[split - 1]!;
    const score =
      Math.abs(before / split - (total - before) / (count - split)) * Math.sqrt((split * (count - split)) / count);
    if (split >= 3 && score > best.score) best = { split, score };
  }
  if (best.score <= SHIFT_SIGMAS * sigma) return 0;
  return Math.abs(median(logs.slice(best.split)) - median(logs.slice(0, best.split))) >= LEAST_SHIFT ? best.split : 0;
}

/** The position from which `values` stay, on the whole, above `threshold`. */
export function onsetAbove(values: readonly number[], threshold: number): number {
  return values.length - bestPrefix(values.toReversed().map((value) => (value > threshold ? 1 : -1))).count;
}
