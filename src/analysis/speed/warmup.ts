// Finds where an attempt's speed settles, from the data alone.

import { clamp } from '../../model/clamp.ts';
import { bestPrefix, chunks, median, noiseOf, smallest } from '../numbers/robust.ts';

/** Warmup is looked for among this many of an attempt's first samples. */
export const HEAD_SAMPLES = 128;

/** A step this much slower than the settled speed is no longer worth calling warmup. */
const LEAST_EXCESS = 0.02;
const ALWAYS_STEADY_SAMPLES = 40;
const ALWAYS_STEADY_STEPS = 100;
/** No warmup stays level for this many stretches of 16 samples. */
const PLATEAU_STRETCHES = 3;
/** Compilation can come a few steps in, after some fast ones. */
const EARLY_SAMPLES = 4;
/** After about this many samples at the settled speed the warmup is over, and slow ones are a slowdown. */
const SETTLED_VOTES = 12;

/** How many of the first samples are warmup. `logs` are the logarithms of their step times. */
export function warmupLength(logs: readonly number[]): number {
  if (logs.length < 2) return 0;
  const sigma = logs.length < 6 ? 0 : noiseOf(logs);
  const unit = Math.max(sigma, LEAST_EXCESS);
  const level = settledLevel(logs, unit);
  // Each sample scores by how much slower than the settled speed it is, capped so that one later pause cannot decide.
  const votes = logs.map((log, at) => clamp((log - level) / unit, -1, at < EARLY_SAMPLES ? 12 : 3) - 1);
  const { count, total } = bestPrefix(votes, SETTLED_VOTES);
  return total >= 2 ? count : 0;
}

/**
 * The speed to compare the warmup with: the first that lasted, or the fastest if that came earlier. So a later speed-up
 * or slowdown does not move it.
 */
function settledLevel(logs: readonly number[], unit: number): number {
  const size = clamp(Math.floor(logs.length / 4), 1, 16);
  const stretches = chunks(logs.slice(logs.length % size), size);
  const levels = stretches.map((stretch) => median(stretch));
  // The first steps can be fast by accident, as before a loader's prefetched batches run out.
  const fastest = smallest(levels.length > 1 ? levels.slice(1) : levels);
  const reach = Math.max(LEAST_EXCESS, (4 * unit) / Math.sqrt(size));
  const isNear = (level: number) => (each: number) => Math.abs(each - level) <= reach;
  for (let at = 0; size === 16 && at + PLATEAU_STRETCHES <= levels.findIndex(isNear(fastest)); at++) {
    const plateau = levels.slice(at, at + PLATEAU_STRETCHES);
    if (plateau.every(isNear(median(plateau)))) return median(plateau);
  }
  return median(stretches.filter((_, at) => isNear(fastest)(levels[at]!)).flat());
}

/** Whether the samples after the warmup are enough, and level enough, to go by. */
export function hasSettled(logs: readonly number[], warmupCount: number, stepsPerSample: number): boolean {
  if (logs.length >= clamp(ALWAYS_STEADY_STEPS / stepsPerSample, 8, ALWAYS_STEADY_SAMPLES)) return true;
  const sigma = noiseOf(logs);
  const fewest = stepsPerSample >= 5 ? 3 : 5;
  if (logs.length < clamp(Math.max((sigma / LEAST_EXCESS) ** 2, warmupCount / 2), fewest, 20)) return false;
  const half = logs.length >> 1;
  const speedUp = median(logs.slice(0, half)) - median(logs.slice(-half));
  return speedUp <= Math.max(LEAST_EXCESS, (2.5 * sigma) / Math.sqrt(half));
}
