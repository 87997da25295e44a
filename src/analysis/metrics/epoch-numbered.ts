// Many loops number the training loss by step and their other metrics by epoch: `add_scalar('val/loss', loss, epoch)`.
// Such a metric is put at the step that the training had reached when each point was logged.
import { isDate } from '../../store/arrivals.ts';
import { ResteppedSeries, stepAtTime } from '../../store/restepped-series.ts';
import type { SeriesView } from '../../store/series.ts';
import { hasCountedSteps, type Metric } from './metric.ts';

const FEWEST_STEPS_PER_EPOCH = 4;
/** An evaluator that works through old checkpoints also lags the training, but its steps are further apart. */
const MOST_EPOCHS_APART = 10;

export class EpochNumbered {
  private readonly restepped = new WeakMap<SeriesView, ResteppedSeries>();
  private latest?: { listed: readonly Metric[]; found: Metric[]; axis?: Metric; placed: readonly Metric[] };

  /** The same array for as long as `listed` is, and the same `candidates` among them are numbered by epoch. */
  onStepsOf(axis: Metric | undefined, listed: readonly Metric[], candidates: readonly Metric[]): readonly Metric[] {
    const found = axis ? candidates.filter((metric) => isNumberedByEpoch(metric, axis)) : [];
    if (!axis || found.length === 0) return listed;
    const { latest } = this;
    const isSame = latest?.listed === listed && latest.axis === axis && latest.found.length === found.length;
    if (isSame && found.every((metric, at) => metric === latest.found[at])) return latest.placed;
    const moved = new Set(found);
    const placed = listed.map((metric) =>
      moved.has(metric) ? { ...metric, series: this.onAxis(metric.series, axis.series), isInOtherUnit: false } : metric,
    );
    this.latest = { listed, found, axis, placed };
    return placed;
  }

  private onAxis(series: SeriesView, axis: SeriesView): SeriesView {
    if (this.restepped.get(series)?.axis !== axis)
      this.restepped.set(series, new ResteppedSeries(series, axis, 'time'));
    return this.restepped.get(series)!;
  }
}

function isNumberedByEpoch(metric: Metric, axis: Metric): boolean {
  const { role, isEvaluation, isSecondary, series } = metric;
  const isLikely = isEvaluation || role === 'loss' || role === 'score' || role === 'learning_rate';
  if (!isLikely || isSecondary || metric === axis || (hasCountedSteps(metric) && !metric.isInOtherUnit)) return false;
  const [{ points }, { points: training }] = [series, axis.series];
  const last = points.length - 1;
  if (last < 0 || training.length === 0 || !isDate(points.wallAt(last)) || !isDate(training.wallAt(0))) return false;
  const reachedAt = (index: number): number => stepAtTime(training, points.wallAt(index));
  if (reachedAt(last) < FEWEST_STEPS_PER_EPOCH * (points.stepAt(last) + 1)) return false;
  // One point is enough only beside the training loss, where it cannot be a separate evaluator's.
  if (last === 0) return metric.files === axis.files && points.stepAt(0) <= MOST_EPOCHS_APART;
  const epochs = points.stepAt(last) - points.stepAt(0);
  const isRegular = epochs > 0 && epochs <= MOST_EPOCHS_APART * last;
  return isRegular && reachedAt(last) - reachedAt(0) >= FEWEST_STEPS_PER_EPOCH * epochs;
}
