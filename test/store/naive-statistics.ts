import { expect } from 'vitest';

/** Sorts everything. Sums are taken at a scale near 1, where no square overflows or vanishes. */
export function naiveSummary(values) {
  const sorted = Float64Array.from(values.filter(Number.isFinite)).sort();
  const counts = { count: values.length, nonFinite: values.length - sorted.length };
  if (sorted.length === 0) return counts;
  const [min, max] = [sorted[0], sorted.at(-1)];
  const scale = Math.max(-min, max) || 1;
  const average = (term) => sorted.reduce((sum, value) => sum + term(value / scale), 0) / sorted.length;
  const mean = average((value) => value);
  const std = Math.sqrt(average((value) => (value - mean) ** 2));
  const percentile = (percent) => {
    const position = ((sorted.length - 1) * percent) / 100;
    return sorted[Math.floor(position)] * (1 - (position % 1)) + sorted[Math.ceil(position)] * (position % 1);
  };
  return {
    ...counts,
    stats: { mean: mean * scale, min, max, std: std * scale, t95: percentile(95), t99: percentile(99) },
  };
}

/** An approximate summary may be 1% off in its percentiles, and in nothing else. */
export function expectSummaryOf(values, { count, nonFinite, stats, approximate }) {
  const { stats: want, ...counts } = naiveSummary(values);
  expect({ count, nonFinite }).toEqual(counts);
  expect(stats === undefined).toBe(want === undefined);
  if (!want) return;
  const rounding = Math.max(1e-10 * Math.max(-want.min, want.max), 1e-320);
  const percentileSlack = (name) => (approximate ? 0.01 * Math.abs(want[name]) : rounding);
  const slacks = {
    min: 0,
    max: 0,
    mean: rounding,
    std: rounding,
    t95: percentileSlack('t95'),
    t99: percentileSlack('t99'),
  };
  for (const [name, slack] of Object.entries(slacks)) {
    expect(Math.abs(stats[name] - want[name]), `${name} is ${stats[name]}, not ${want[name]}`).toBeLessThanOrEqual(
      slack,
    );
  }
}
