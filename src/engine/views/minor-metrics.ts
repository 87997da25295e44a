// The metrics that fold into one row, because they never change or say what another says.
import { repeats } from '../../analysis/metrics/duplicates.ts';
import type { Metric } from '../../analysis/metrics/metric.ts';
import { wholeExtent } from '../../analysis/metrics/whole-run.ts';
import { isFromBar } from '../../analysis/speed/step-times.ts';
import type { Role } from '../../conventions/tags.ts';
import type { Points } from '../../store/points.ts';
import type { ListedMetric } from './metric-list.ts';

const FEWEST_CONSTANT_POINTS = 10;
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

function isConstant(points: Points): boolean {
  if (points.length < FEWEST_CONSTANT_POINTS || points.valueAt(0) !== points.valueAt(points.length - 1)) return false;
  const { low, high, finite } = wholeExtent(points);
  return low === high && finite === points.length;
}
