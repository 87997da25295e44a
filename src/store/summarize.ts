import type { Summary } from '../model/stats.ts';
import { Moments } from './moments.ts';
import { percentile } from './percentile.ts';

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
  const counts = { count: values.length, nonFinite: values.length - finite.length, approximate: false };
  if (finite.length === 0) return counts;
  const moments = new Moments();
  moments.add(finite);
  const { mean, min, max, std } = moments;
  return { ...counts, stats: { mean, min, max, std, t95: percentile(finite, 95), t99: percentile(finite, 99) } };
}

export function scaled(summary: Summary, factor: number): Summary {
  if (factor === 1 || !summary.stats) return summary;
  const stats = Object.entries(summary.stats).map(([name, value]) => [name, value * factor]);
  return { ...summary, stats: Object.fromEntries(stats) };
}
