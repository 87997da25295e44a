// A series' extremes and trend over the whole run, kept up to date at a cost that follows the new points.
import { Extent } from '../../store/extent.ts';
import type { Mark, Points } from '../../store/points.ts';

const TREND_SHARE = 0.2;
/** A trend is worked out again once its series has grown by this share. */
const STALE_SHARE = 0.005;
const NOISE_POINTS = 100;
/** Fewer points in a stretch say nothing of the noise, as with a validation curve. */
const FEWEST_FOR_NOISE = 4;
const STANDARD_ERRORS = 2.5;

const extents = new WeakMap<Points, { mark: Mark; length: number; extent: Extent }>();
const trends = new WeakMap<Points, { mark: Mark; length: number; trend?: number }>();

export function wholeExtent(points: Points): Extent {
  const known = extents.get(points) ?? { mark: points.mark(), length: 0, extent: new Extent() };
  if (known.mark.valid < known.length) Object.assign(known, { length: 0, extent: new Extent() });
  known.extent.add(points.extent(known.length, points.length), 0);
  known.length = known.mark.valid = points.length;
  extents.set(points, known);
  return known.extent;
}

export function trendOf(points: Points): number | undefined {
  const known = trends.get(points);
  const isFresh = known && known.mark.valid >= known.length && points.length <= known.length * (1 + STALE_SHARE);
  if (isFresh) return known.trend;
  const [mark, trend] = [known?.mark ?? points.mark(), lastChange(points)];
  mark.valid = points.length;
  trends.set(points, { mark, length: points.length, trend });
  return trend;
}

function lastChange(points: Points): number | undefined {
  const { length } = points;
  if (length < 2) return undefined;
  const size = Math.max(1, Math.floor(TREND_SHARE * length));
  const before = points.extent(length - 2 * size, length - size).mean;
  const change = points.extent(length - size, length).mean - before;
  const noise = size < FEWEST_FOR_NOISE ? 0 : noiseOf(points.values(length - Math.min(NOISE_POINTS, 2 * size), length));
  if (Math.abs(change) <= STANDARD_ERRORS * noise * Math.sqrt(2 / size)) return 0;
  return Number.isFinite(change / before) ? change / Math.abs(before) : undefined;
}

/** A standard deviation from the differences between neighbours, which a trend hardly adds to. */
function noiseOf(values: Float64Array): number {
  const finite = values.filter(Number.isFinite);
  const squares = finite.subarray(1).reduce((sum, value, at) => sum + (value - finite[at]!) ** 2, 0);
  return Math.sqrt(squares / (2 * Math.max(1, finite.length - 1)));
}
