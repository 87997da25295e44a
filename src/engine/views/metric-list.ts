// The metrics in the order that the user asked for: filtered, sorted, pinned and folded.
import type { JobOutline } from '../../analysis/job-facts.ts';
import type { Metric } from '../../analysis/metrics/metric.ts';
import { isFromBar, STEP_TIME_LABEL } from '../../analysis/speed/step-times.ts';
import { isReward } from '../../conventions/reinforcement.ts';
import { groupKey } from '../../model/snapshot.ts';
import type { Window } from '../../model/stats.ts';
import type { MetricQuery } from '../../model/view-request.ts';
import type { Points } from '../../store/points.ts';
import type { StatsCache } from '../../store/stats-cache.ts';
import { naturalKey } from '../../wording/text.ts';
import { sortedBy } from '../sorted-by.ts';
import { matcherOf } from './filter.ts';

export interface ListedMetric {
  label: string;
  /** Its points are read only when needed, since reading brings a series up to date. */
  series: { points: Points };
  /** Set for a duration. */
  unitSec?: number;
  metric?: Metric;
}

export interface FoldedGroup {
  group: string;
  members: ListedMetric[];
}

export type Entry = ListedMetric | FoldedGroup;

export const entryKey = (entry: Entry): string => ('group' in entry ? groupKey(entry.group) : entry.label);

export const groupOf = (label: string): string | undefined => /^[^/]+\/|^[^.\s]+\.(?=\S*$)/.exec(label)?.[0];

export const lastValueOf = ({ series: { points }, unitSec = 1 }: ListedMetric): number | undefined =>
  points.length > 0 ? points.valueAt(points.length - 1) * unitSec : undefined;

const TIMES: readonly Metric['role'][] = ['step_time', 'data_time', 'forward_time', 'backward_time'];

/** The tag of a progress bar's rate is ours, and means nothing to the user. */
const barLabel = ({ label, series }: Metric, isStepTime: boolean): string =>
  label.replace(series.tag, isStepTime ? STEP_TIME_LABEL : `${STEP_TIME_LABEL} (progress bar)`);

export function allMetrics({ metrics, stepTimes }: JobOutline): ListedMetric[] {
  const listed = metrics.map((metric): ListedMetric => {
    const isStepTime = metric === stepTimes?.metric;
    const unitSec = isStepTime ? stepTimes.metricUnitSec : TIMES.includes(metric.role) ? metric.unitSec : undefined;
    return {
      label: isFromBar(metric) ? barLabel(metric, isStepTime) : metric.label,
      series: metric.series,
      unitSec,
      metric,
    };
  });
  if (stepTimes && !stepTimes.metric) {
    const leads = ({ role, isSecondary, series }: Metric): boolean =>
      (role === 'loss' || isReward(series.tag)) && !isSecondary;
    listed.splice(metrics.slice(0, 2).filter(leads).length, 0, {
      label: STEP_TIME_LABEL,
      series: stepTimes,
      unitSec: stepTimes.unitSec,
    });
  }
  return listed;
}

export function arrangeMetrics(
  all: ListedMetric[],
  query: MetricQuery,
  window: Window,
  statsCache: StatsCache,
): Entry[] {
  const matches = matcherOf(query.filter);
  const sorted = inOrder(
    all.filter(({ label }) => matches(label)),
    query.sort,
    window,
    statsCache,
  );
  const pinned = query.pinned.flatMap((label) => sorted.find((each) => each.label === label) ?? []);
  const rest = sorted.filter((each) => !pinned.includes(each));
  // What was searched for is never hidden in a fold.
  return [...pinned, ...(query.filter.trim() === '' ? withFolds(rest, query) : rest)];
}

function inOrder(
  metrics: ListedMetric[],
  sort: MetricQuery['sort'],
  window: Window,
  statsCache: StatsCache,
): ListedMetric[] {
  if (sort === 'importance') return metrics;
  if (sort === 'name') return sortedBy(metrics, ({ label }) => naturalKey(label));
  const change = ({ series: { points } }: ListedMetric): number | undefined => {
    const { stats } = statsCache.of(points, window).summary;
    return stats && (stats.std === 0 ? 0 : Math.abs(points.valueAt(points.length - 1) - stats.mean) / stats.std);
  };
  // A value that has turned NaN is the greatest news of all.
  const figure = sort === 'change' ? change : lastValueOf;
  return sortedBy(metrics, (each) => (Number.isNaN(lastValueOf(each)) ? Infinity : figure(each)), true);
}

/** A folded group stands where its first member would. */
function withFolds(metrics: ListedMetric[], { foldsGroups, exceptGroups }: MetricQuery): Entry[] {
  if (!foldsGroups && exceptGroups.length === 0) return metrics;
  const folds = new Map<string, FoldedGroup>();
  return metrics.flatMap((metric): Entry | [] => {
    const group = groupOf(metric.label);
    if (group === undefined || foldsGroups === exceptGroups.includes(group)) return metric;
    if (folds.get(group)?.members.push(metric)) return [];
    folds.set(group, { group, members: [metric] });
    return folds.get(group)!;
  });
}
