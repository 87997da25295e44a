import type { JobOutline } from '../../analysis/job-facts.ts';
import { hasCountedSteps, type Metric } from '../../analysis/metrics/metric.ts';
import { trendOf, wholeExtent } from '../../analysis/metrics/whole-run.ts';
import { type List, listAround } from '../../model/list.ts';
import { type GroupRow, type MetricRow, MINOR_GROUP, type Result } from '../../model/snapshot.ts';
import type { Window } from '../../model/stats.ts';
import type { Direction, Standing } from '../../model/sweep.ts';
import type { Finding } from '../../model/verdict.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import type { Points } from '../../store/points.ts';
import { type StatsCache, windowStart } from '../../store/stats-cache.ts';
import { scaled } from '../../store/summarize.ts';
import { goalOf, kindOf, unitOf } from './metric-kinds.ts';
import {
  allMetrics,
  arrangeMetrics,
  type Entry,
  entryKey,
  groupOf,
  type ListedMetric,
  lastValueOf,
} from './metric-list.ts';
import { MOST_READ, minorAmong, repeatsEarlier } from './minor-metrics.ts';

const MOST_RESULTS = 3;

export interface MetricList {
  all: ListedMetric[];
  /** In the order on screen. */
  entries: Entry[];
  minor: ReadonlySet<ListedMetric>;
  alarms: Finding[];
}

const shows = ({ label, metric }: ListedMetric, finding: Finding): boolean =>
  finding.metric === (metric?.label ?? label);

const longLists = new WeakMap<readonly Metric[], { key: string; list: MetricList; timeRow?: ListedMetric }>();

/** A long list is kept for as long as new points cannot change its order, since there may be 50,000 metrics. */
export function listMetrics(
  outline: JobOutline,
  findings: Finding[],
  request: ViewRequest,
  statsCache: StatsCache,
): MetricList {
  const { metrics, stepTimes } = outline;
  const query = request.metrics;
  const alarms = findings.filter(({ severity }) => severity !== 'info');
  if (metrics.length <= MOST_READ || query.sort === 'last value' || query.sort === 'change')
    return listAnew(outline, alarms, request, statsCache);
  const times = [stepTimes?.metric?.label, stepTimes?.unitSec, stepTimes?.metricUnitSec];
  const key = JSON.stringify([query, times, alarms.map(({ metric }) => metric)]);
  if (longLists.get(metrics)?.key !== key) {
    const list = listAnew(outline, alarms, request, statsCache);
    longLists.set(metrics, { key, list, timeRow: list.all.find(({ metric }) => !metric) });
  }
  const { list, timeRow } = longLists.get(metrics)!;
  if (timeRow) timeRow.series = stepTimes!;
  return { ...list, alarms };
}

/** The minor metrics come last, in one row until unfolded. One that is searched for, pinned or at fault is not minor. */
function listAnew(
  outline: JobOutline,
  alarms: Finding[],
  { metrics: query, window }: ViewRequest,
  statsCache: StatsCache,
): MetricList {
  const all = allMetrics(outline);
  const members = (query.filter.trim() === '' ? minorAmong(all, outline.stepTimes?.metric) : []).filter(
    (each) => !query.pinned.includes(each.label) && !alarms.some((finding) => shows(each, finding)),
  );
  const minor = new Set(members);
  if (minor.size === 0) return { all, entries: arrangeMetrics(all, query, window, statsCache), minor, alarms };
  const major = all.filter((each) => !minor.has(each));
  const last = query.showsMinor ? members : [{ group: MINOR_GROUP, members }];
  return { all, entries: [...arrangeMetrics(major, query, window, statsCache), ...last], minor, alarms };
}

export function metricRows(
  { entries, minor, alarms }: MetricList,
  hasMovingTarget: boolean,
  view: ViewRequest,
  statsCache: StatsCache,
): List<MetricRow | GroupRow> {
  return listAround(entries, view.cursors.metrics, view.rows, entryKey, (entry): MetricRow | GroupRow => {
    if ('group' in entry) {
      const finding = alarms.find((each) => entry.members.some((member) => shows(member, each)));
      return { group: entry.group, count: entry.members.length, mark: finding && { severity: finding.severity } };
    }
    const { label, series, unitSec } = entry;
    const { points } = series;
    const { summary, outline } = statsCache.of(points, view.window);
    const finding = alarms.find((each) => shows(entry, each));
    const [kind, goal, last] = [kindOf(entry, hasMovingTarget), goalOf(entry, hasMovingTarget), lastValueOf(entry)];
    return {
      label,
      group: minor.has(entry) ? MINOR_GROUP : groupOf(label),
      kind,
      unit: unitOf(entry),
      last,
      best: goal && bestOf(points, goal).best,
      trend: kind !== 'counter' && Number.isFinite(last) ? trendOf(points) : undefined,
      summary: scaled(summary, unitSec ?? 1),
      outline,
      mark: finding && { severity: finding.severity, place: placeInWindow(points, finding.step, view.window) },
    };
  });
}

/** The first evaluation objectives, or else the first objective of training. */
export function resultsOf({ all }: MetricList, hasMovingTarget: boolean): Result[] {
  const objectives = all.filter(
    (each, at) =>
      !each.metric?.isSecondary &&
      goalOf(each, hasMovingTarget) &&
      each.series.points.length > 0 &&
      !repeatsEarlier(all, at),
  );
  const heldOut = objectives.filter(({ metric }) => metric!.isEvaluation).slice(0, MOST_RESULTS);
  return (heldOut.length > 0 ? heldOut : objectives.slice(0, 1)).map((each) => {
    const { points } = each.series;
    const { best, bestStep } = heldOut.length > 0 ? bestOf(points, goalOf(each, hasMovingTarget)!) : {};
    const [first, last] = [points.valueAt(0), points.valueAt(points.length - 1)];
    return { label: each.label, first, last, best, bestStep: hasCountedSteps(each.metric!) ? undefined : bestStep };
  });
}

function bestOf(points: Points, goal: Direction): Standing {
  const { low, high, lowAt, highAt, finite } = wholeExtent(points);
  if (finite === 0) return {};
  const [best, step] = goal === 'lowest' ? [low, points.stepAt(lowAt)] : [high, points.stepAt(highAt)];
  return { best, bestStep: Number.isNaN(step) ? undefined : step };
}

function placeInWindow(points: Points, step: number | undefined, window: Window): number | undefined {
  const [start, index] = [windowStart(points, window), points.indexOfStep(step ?? Infinity)];
  return index >= start && index < points.length ? (index - start) / (points.length - start) : undefined;
}
