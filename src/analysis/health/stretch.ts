// Reads a stretch of a series at a cost that does not grow with its length.

import type { Points } from '../../store/points.ts';
import { median, medianError, noiseOf } from '../numbers/robust.ts';

const MOST_SAMPLED = 128;

export interface Stretch {
  median: number;
  /** From one value to the next. */
  noise: number;
  /** The standard error of the median. */
  error: number;
  values: number[];
}

/** From evenly spaced finite values. Undefined if there are none. */
export function stretchOf(points: Points, from: number, to: number): Stretch | undefined {
  const [start, end] = [Math.max(0, Math.floor(from)), Math.min(points.length, Math.floor(to))];
  const length = Math.min(MOST_SAMPLED, end - start);
  const values = Array.from({ length }, (_, at) =>
    points.valueAt(start + Math.floor((at * (end - start)) / length)),
  ).filter(Number.isFinite);
  if (values.length === 0) return undefined;
  const noise = noiseOf(values);
  return { median: median(values), noise, error: medianError(noise, values.length), values };
}

/** Whether `high` is above `low` by this many standard errors. */
export const isAbove = (high: Stretch, low: Stretch, sigmas: number): boolean =>
  high.median - low.median > sigmas * Math.hypot(high.error, low.error);

/** The index from which the series has held exactly its last value, if it has for `fewest` points. */
export function constantFrom(points: Points, fewest: number): number | undefined {
  const isConstant = (from: number): boolean => {
    const { low, high, nonFiniteAt } = points.extent(from, points.length);
    return low === high && nonFiniteAt < 0;
  };
  if (points.length < fewest || !isConstant(points.length - fewest)) return undefined;
  return points.firstIndexWhere(isConstant, 0);
}
