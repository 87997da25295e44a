// Exact statistics of a run's series and spans.
import type { Summary, Window } from '../model/stats.ts';
import { windowStart } from '../store/digests.ts';
import type { Points } from '../store/points.ts';
import { summarize } from '../store/summarize.ts';

export type { Points } from '../store/points.ts';
export type { Run } from '../store/run.ts';
export type { Series } from '../store/series.ts';
export type { SpanGroup } from '../store/span-group.ts';

export interface WindowSummary extends Summary {
  firstStep?: number;
  lastStep?: number;
  last?: number;
}

export function summarizeWindow(points: Points, window: Window): WindowSummary {
  const [first, last] = [windowStart(points, window), points.length - 1];
  const summary = summarize(points.values(first, points.length));
  if (last < 0) return summary;
  return { ...summary, firstStep: points.stepAt(first), lastStep: points.stepAt(last), last: points.valueAt(last) };
}
