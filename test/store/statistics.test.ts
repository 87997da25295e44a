import fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarize } from '../../src/store/summarize.ts';
import { GrowingPoints, range } from './fixtures.ts';
import { expectSummaryOf } from './naive-statistics.ts';

const summaryOf = (values) => summarize(Float64Array.from(values));

test('1, 2, 3, 4, 10 gives the documented figures', () => {
  const [std, t95, t99] = [3.16227766, 8.8, 9.76].map((value) => expect.closeTo(value, 8));
  expect(summaryOf([1, 2, 3, 4, 10])).toEqual({
    count: 5,
    nonFinite: 0,
    approximate: false,
    stats: { mean: 4, min: 1, max: 10, std, t95, t99 },
  });
});

test('non-finite values are counted and left out of the statistics', () => {
  expect(summaryOf([NaN, 1, Infinity, 3, -Infinity])).toMatchObject({
    count: 5,
    nonFinite: 3,
    stats: { mean: 2, min: 1, max: 3 },
  });
  expect(summaryOf([NaN, Infinity])).toEqual({ count: 2, nonFinite: 2, approximate: false });
  expect(summaryOf([])).toEqual({ count: 0, nonFinite: 0, approximate: false });
});

test.each([0.1, -3e-7, 0, Number.MAX_VALUE])('a constant %d has no rounding noise', (value) => {
  const { stats } = summaryOf(new Array(1001).fill(value));
  expect(stats).toEqual({ mean: value, min: value, max: value, std: 0, t95: value, t99: value });
});

test('the mean stays between the extremes', () => {
  const { mean, min, max } = summaryOf([...new Array(1000).fill(0.1), 0.10000000000000002]).stats;
  expect(mean).toBeGreaterThanOrEqual(min);
  expect(mean).toBeLessThanOrEqual(max);
});

test('a small spread survives a large offset', () => {
  expect(summaryOf([1, 2, 3, 4, 10].map((value) => value + 1e12)).stats.std).toBeCloseTo(3.16227766, 6);
});

test.each([
  ['huge', [Number.MAX_VALUE, -Number.MAX_VALUE, 1e308, 1]],
  ['tiny', [1e-200, 2e-200, 7e-200]],
])('%s values keep their spread', (_, values) => expectSummaryOf(values, summaryOf(values)));

test('any values give what sorting them gives', () => {
  const lists = [fc.double(), fc.float(), fc.integer({ min: -2, max: 2 })].map((value) =>
    fc.array(value, { maxLength: 120, size: 'max' }),
  );
  const property = fc.property(fc.oneof(...lists), (values) => expectSummaryOf(values, summaryOf(values)));
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [0, 9],
  [4095, 4097],
  [4096, 8192],
  [1, 8193],
  [8192, 9000],
])('points %d to %d are read across chunk borders', (from, to) => {
  const { points, values } = new GrowingPoints().append(range(1, 9000).map((at) => Math.sin(at) * at));
  expect([...points.values(from, to)]).toEqual(values.slice(from, to));
  expectSummaryOf(values.slice(from, to), summarize(points.values(from, to)));
});

test.each([0, 5, 4095, 4096, 4097, 8192])('columns cut to %d points grow again', (kept) => {
  const { points, values } = new GrowingPoints()
    .append(range(1, 9000))
    .rewind(9000 - kept)
    .append(range(-5000, -1));
  expect([...points.values(0, points.length)]).toEqual(values);
});
