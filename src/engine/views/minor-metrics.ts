// The metrics that fold into one row, because they never change or say what another says.
import { type Metric, valueAtStep } from '../../analysis/metrics/metric.ts';
import { isFromBar } from '../../analysis/speed/step-times.ts';
import type { Role } from '../../conventions/tags.ts';
import type { Points } from '../../store/points.ts';
import type { ListedMetric } from './metric-list.ts';
import { wholeExtent } from './whole-run.ts';

const FEWEST_CONSTANT_POINTS = 10;
const COMPARED_POINTS = 3;
/** What a logger that writes few digits can lose. */
const ROUNDING_SHARE = 1e-3;
/** Reading a series brings it up to date, which is too costly to do for a long list. */
export const MOST_READ = 100;
/** A job has one of each, whatever a second logger calls it. */
const SINGLE_ROLES: readonly Role[] = ['learning_rate', 'epoch', 'samples_seen', 'tokens_seen'];
/** That one of these never changes is news. */
const NEVER_CONSTANT: readonly Role[] = ['loss', 'score', 'step_time'];

/** `all` is in order of importance, so of two alike the first stays. `stepTime` is the metric that speed is read from. */
export function minorAmong(all: readonly ListedMetric[], stepTime: Metric | undefined): ListedMetric[] {
  const firstFormats = new Map<Role, string>();
  return all.filter(({ metric }, at) => {
    if (!metric || metric === stepTime) return false;
    const { role, format, isEvaluation } = metric;
    if (SINGLE_ROLES.includes(role) && !isEvaluation && !firstFormats.has(role)) firstFormats.set(role, format);
    if (at === 0) return false;
    if (metric.isSecondary || role === 'copy' || role === 'bookkeeping' || isFromBar(metric)) return true;
    if (!isEvaluation && (firstFormats.get(role) ?? format) !== format) return true;
    if (all.length > MOST_READ) return false;
    if (repeatsEarlier(all, at)) return true;
    return !NEVER_CONSTANT.includes(role) && isConstant(metric.series.points);
  });
}

export const repeatsEarlier = (all: readonly ListedMetric[], at: number): boolean =>
  all.length <= MOST_READ &&
  all.slice(0, at).some(({ metric }) => metric && all[at]!.metric && repeats(all[at]!.metric, metric));

/** Whether a second logger holds the same numbers under another name, perhaps as percentages. */
function repeats(metric: Metric, earlier: Metric): boolean {
  if (metric.format === earlier.format || metric.role !== earlier.role || metric.role === 'other') return false;
  const [{ points }, { points: others }] = [metric.series, earlier.series];
  if (metric.isEvaluation !== earlier.isEvaluation || Math.min(points.length, others.length) < COMPARED_POINTS)
    return false;
  const first = [...points.values(0, COMPARED_POINTS)];
  // Loggers differ in whether steps count from 0 or 1, and a console's may be only estimates.
  const counterparts = [
    [...others.values(0, COMPARED_POINTS)],
    ...[0, 1, -1].map((shift) => first.map((_, at) => valueAtStep(others, points.stepAt(at) + shift))),
  ];
  const isAlike = (values: number[], scale: number): boolean =>
    first.every((value, at) => Math.abs(scale * values[at]! - value) < ROUNDING_SHARE * Math.abs(value));
  return counterparts.some((values) => [1, 100, 0.01].some((scale) => isAlike(values, scale)));
}

function isConstant(points: Points): boolean {
  if (points.length < FEWEST_CONSTANT_POINTS || points.valueAt(0) !== points.valueAt(points.length - 1)) return false;
  const { low, high, finite } = wholeExtent(points);
  return low === high && finite === points.length;
}
