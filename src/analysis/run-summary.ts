// Exact statistics of a run's series and spans.
import type { MetricStats, Summary, Window } from '../model/stats.ts';
import type { Points } from '../store/points.ts';
import type { SpanGroup } from '../store/span-group.ts';
import { windowStart } from '../store/stats-cache.ts';
import { summarizePoints } from '../store/summarize.ts';
import { largest, smallest, sum } from './numbers/robust.ts';

export type { Points } from '../store/points.ts';
export { Run } from '../store/run.ts';
export type { Series } from '../store/series.ts';
export type { SpanGroup } from '../store/span-group.ts';

interface WindowSummary extends Summary {
  firstStep?: number;
  lastStep?: number;
  last?: number;
}

/** Over the whole run, folded spans count too. They leave no percentiles, so those are then unknown. */
export function summarizeSpans(
  group: SpanGroup,
  window: Window,
): { count: number; totalSec: number; stats?: Partial<MetricStats> } {
  const { durations, folded, count, totalSec } = group;
  const { count: kept, nonFinite, stats } = summarizeWindow(durations, window);
  if (window !== 'all' && kept < count)
    return { count: kept, totalSec: (stats?.mean ?? 0) * (kept - nonFinite), stats };
  return { count, totalSec, stats: folded.length === 0 ? stats : withFolded(group, stats) };
}

/** `stats` are those of all the group's durations that are not folded. */
export function withFolded(
  { durations, folded, count, totalSec }: SpanGroup,
  stats?: MetricStats,
): Omit<MetricStats, 't95' | 't99'> {
  const mean = totalSec / count;
  const ownSquares = stats ? durations.length * (stats.std ** 2 + stats.mean ** 2) : 0;
  const squares = sum(folded.map(({ squaresSec }) => squaresSec)) + ownSquares;
  const min = smallest([stats?.min ?? Infinity, ...folded.map(({ minSec }) => minSec)]);
  const max = largest([stats?.max ?? -Infinity, ...folded.map(({ maxSec }) => maxSec)]);
  return { mean, min, max, std: Math.sqrt(Math.max(0, squares / count - mean ** 2)) };
}

export function summarizeWindow(points: Points, window: Window): WindowSummary {
  const [first, last] = [windowStart(points, window), points.length - 1];
  const summary = summarizePoints(points, first, points.length);
  if (last < 0) return summary;
  return { ...summary, firstStep: points.stepAt(first), lastStep: points.stepAt(last), last: points.valueAt(last) };
}
