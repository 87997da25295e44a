import type { Summary } from '../model/stats.ts';
import { Moments } from './moments.ts';
import { percentile } from './percentile.ts';
import type { Points } from './points.ts';

export const FEWEST_TO_SIFT = 20_000;
const SAMPLED = 2048;
/** Low enough that its estimate from a sample almost never exceeds the true 95th percentile. */
const FLOOR_PERCENT = 92;

/** Moves the finite values to the front of `values` and returns that part. */
export function keepFinite(values: Float64Array): Float64Array {
  let kept = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!;
    if (Number.isFinite(value)) values[kept++] = value;
  }
  return values.subarray(0, kept);
}

/** Exact statistics. Uses `values` as scratch space. */
export function summarize(values: Float64Array): Summary {
  const finite = keepFinite(values);
  const moments = new Moments();
  moments.add(finite);
  return summaryOf(values.length, moments, finite);
}

/**
 * Exact statistics of a range of points. Only the highest values decide t95 and t99, so of a long series only those are
 * copied.
 */
export function summarizePoints(points: Points, from: number, to: number): Summary {
  if (to - from < FEWEST_TO_SIFT) return summarize(points.values(from, to));
  const sample = keepFinite(sampleOf(points, from, to, SAMPLED));
  const floor = sample.length > 0 ? percentile(sample, FLOOR_PERCENT) : -Infinity;
  const moments = new Moments();
  // The system gives memory only to the part of this array that is written to.
  const highest = new Float64Array(to - from);
  let kept = 0;
  points.scan(from, to, ({ values }, start, end) => {
    const own = values.subarray(start, end);
    const keptIfFinite = appendFrom(floor, own, highest, kept);
    const finite = keptIfFinite >= 0 ? own : keepFinite(own.slice());
    kept = keptIfFinite >= 0 ? keptIfFinite : appendFrom(floor, finite, highest, kept);
    moments.add(finite);
  });
  const holdsT95 = moments.count - kept <= 0.95 * (moments.count - 1) - 1;
  return holdsT95 ? summaryOf(to - from, moments, highest.subarray(0, kept)) : summarize(points.values(from, to));
}

/** Samples at multiples of the golden ratio, which cannot line up with a period in the data. */
export const sampleOf = (points: Points, from: number, to: number, count: number): Float64Array =>
  new Float64Array(count).map((_, at) => points.valueAt(from + Math.floor(((at * 0.6180339887) % 1) * (to - from))));

/** Returns the new count, or -1 at a value that is not finite. */
function appendFrom(floor: number, values: Float64Array, into: Float64Array, count: number): number {
  let end = count;
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!;
    if (value - value !== 0) return -1;
    if (value >= floor) into[end++] = value;
  }
  return end;
}

function summaryOf(count: number, moments: Moments, highest: Float64Array): Summary {
  const counts = { count, nonFinite: count - moments.count, approximate: false };
  if (moments.count === 0) return counts;
  const { mean, min, max, std } = moments;
  const [t95, t99] = [95, 99].map((percent) => percentile(highest, percent, moments.count - highest.length)) as [
    number,
    number,
  ];
  return { ...counts, stats: { mean, min, max, std, t95, t99 } };
}

export function scaled(summary: Summary, factor: number): Summary {
  if (factor === 1 || !summary.stats) return summary;
  const stats = Object.entries(summary.stats).map(([name, value]) => [name, value * factor]);
  return { ...summary, stats: Object.fromEntries(stats) };
}
