// Statistics that a few wild values cannot move.
import { percentile } from '../../store/percentile.ts';
import { Scratch } from './scratch.ts';

/** Scales a median absolute deviation to the standard deviation of normal noise. */
const MAD_TO_SIGMA = 1.4826;

const scratch = new Scratch();

const middleOf = (values: Float64Array): number => (values.length === 0 ? Number.NaN : percentile(values, 50));

function copyOf(values: ArrayLike<number>, from: number, to: number): Float64Array {
  const copy = scratch.of(to - from);
  for (let at = from; at < to; at++) copy[at - from] = values[at]!;
  return copy;
}

/** Of the values from `from` up to `to`. NaN for none. */
export function quantile(values: ArrayLike<number>, share: number, from = 0, to = values.length): number {
  return to <= from ? Number.NaN : percentile(copyOf(values, from, Math.min(to, values.length)), share * 100);
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

/** Of the finite values from `from` up to `to`. */
export function finiteMedian(values: Float64Array, from: number, to: number): number {
  const copy = scratch.of(to - from);
  let kept = 0;
  for (let at = from; at < to; at++) if (Number.isFinite(values[at])) copy[kept++] = values[at]!;
  return middleOf(kept === copy.length ? copy : scratch.of(kept));
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at]!;
  return total;
}

export const mean = (values: readonly number[]): number => sum(values) / values.length;

export const largest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

export const smallest = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);

export const spread = (values: ArrayLike<number>): number => spreadInPlace(copyOf(values, 0, values.length));

function spreadInPlace(values: Float64Array): number {
  const middle = middleOf(values);
  for (let at = 0; at < values.length; at++) values[at] = Math.abs(values[at]! - middle);
  return MAD_TO_SIGMA * middleOf(values);
}

/** The noise of a sequence, from its successive differences, so that trends and level shifts do not count. */
export function noiseOf(values: ArrayLike<number>): number {
  if (values.length < 3) return 0;
  const differences = scratch.of(values.length - 1);
  for (let at = 0; at < differences.length; at++) differences[at] = values[at + 1]! - values[at]!;
  return spreadInPlace(differences) / Math.SQRT2;
}

/** The standard error of the median of `count` values, which is a quarter more than that of their mean. */
export const medianError = (noise: number, count: number): number => (1.25 * noise) / Math.sqrt(count);

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** How many leading scores give the highest sum, and that sum. The search ends at a fall of more than `largestFall`. */
export function bestPrefix(scores: readonly number[], largestFall = Infinity): { count: number; total: number } {
  let best = { count: 0, total: 0 };
  let total = 0;
  for (const [at, score] of scores.entries()) {
    total += score;
    if (total > best.total) best = { count: at + 1, total };
    if (total < best.total - largestFall) break;
  }
  return best;
}
