import { expect, test } from 'vitest';
import { Columns } from '../../src/store/columns.ts';
import { Points } from '../../src/store/points.ts';
import { FEWEST_TO_SIFT, sampleOf, summarize, summarizePoints } from '../../src/store/summarize.ts';

const LENGTH = 2 * FEWEST_TO_SIFT + 7;

function pointsOf(valueAt) {
  const [columns, points] = [new Columns(), new Points()];
  for (let at = 0; at < LENGTH; at++) columns.append(at, at, valueAt(at));
  points.replace([{ columns, from: 0, to: LENGTH }]);
  return points;
}

const sampled = new Set(sampleOf(pointsOf(Number), 3, LENGTH, 2048));

test.each([
  ['noise', (at) => Math.sin(at * at)],
  ['a falling curve', (at) => 1 / (1 + at)],
  ['a constant', () => 3],
  ['mostly NaN', (at) => (at % 50 ? Number.NaN : at)],
  ['all infinite', () => -Infinity],
  ['high only where it is sampled', (at) => (sampled.has(at) ? 1e6 + at : at)],
])('sifting %s gives what sorting all of it gives', (_, valueAt) => {
  const points = pointsOf(valueAt);
  const plain = summarize(points.values(3, LENGTH));
  const stats = plain.stats && {
    ...plain.stats,
    mean: expect.closeTo(plain.stats.mean, 8),
    std: expect.closeTo(plain.stats.std, 6),
  };
  expect(summarizePoints(points, 3, LENGTH)).toEqual({ ...plain, stats });
});
