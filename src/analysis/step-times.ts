// How long steps take, from the best evidence a job gives: a logged tag, step spans, or wall times.
import { standardSpan } from '../conventions/spans.ts';
import { namesEvaluation } from '../conventions/words.ts';
import { SPAN } from '../model/span-names.ts';
import type { Points } from '../store/points.ts';
import type { Series } from '../store/series.ts';
import type { SpanGroup } from '../store/span-group.ts';
import { Increments } from './increments.ts';
import { axisMetric, type Metric } from './metrics.ts';

export interface StepTimes {
  origin: 'logged' | 'spans' | 'totals' | 'wall';
  /** A value times `unitSec` is the seconds a step took, or the mean of the steps since the point before. */
  points: Points;
  unitSec: number;
  /** The tag it is read from, when that is a step time itself. */
  metric?: Metric;
}

export class StepTimeFinder {
  private increments?: Increments;

  find(metrics: readonly Metric[], spans: SpanGroup): StepTimes | undefined {
    const training = metrics.filter(({ isEvaluation, isOtherRank }) => !isEvaluation && !isOtherRank);
    const metric = training.find(({ role }) => role === 'step_time');
    if (metric) {
      const { points } = metric.series;
      return { origin: 'logged', points, unitSec: metric.unitSec ?? guessUnitSec(points), metric };
    }
    const stepSpan = findStepSpan(spans);
    if (stepSpan) return { origin: 'spans', points: stepSpan.durations, unitSec: 1 };

    const total = training.find(({ role }) => role === 'total_step_time');
    const axis = total ?? axisMetric(training);
    if (!axis) return undefined;
    const { points } = total
      ? this.incrementsOf(axis.series, 'value', stepBeforeFirst(total, metrics))
      : this.incrementsOf(axis.series, 'wall time');
    return points.length > 0 ? { origin: total ? 'totals' : 'wall', points, unitSec: 1 } : undefined;
  }

  private incrementsOf(series: Series, of: Increments['of'], stepAtZero?: number): Increments {
    if (this.increments?.series !== series || this.increments.of !== of) {
      this.increments = new Increments(series, of, stepAtZero);
    }
    return this.increments;
  }
}

/** The training-step path that has run most often. */
export function findStepSpan(spans: SpanGroup): SpanGroup | undefined {
  const isStep = ({ name, path, durations }: SpanGroup): boolean =>
    durations.length > 0 && standardSpan(name) === SPAN.trainingStep && !path.some(namesEvaluation);
  return spans
    .descendants()
    .filter(isStep)
    .sort((a, b) => b.durations.length - a.durations.length)[0];
}

/** nv-one-logger logs how many iterations its total covers. */
function stepBeforeFirst(total: Metric, metrics: readonly Metric[]): number | undefined {
  const countTag = total.series.tag.replace('total_iteration_time_sec', 'num_iterations');
  const counts = metrics.find(({ series }) => series.tag === countTag)?.series.points;
  return counts && counts.stepAt(0) - counts.valueAt(0);
}

/** A name without a unit means seconds, unless the wall clock shows the values to be milliseconds. */
function guessUnitSec(points: Points): number {
  const ratios: number[] = [];
  for (let at = Math.max(1, points.length - 15); at < points.length; at++) {
    const wallSec = (points.wallAt(at) - points.wallAt(at - 1)) / (points.stepAt(at) - points.stepAt(at - 1));
    if (wallSec > 0) ratios.push(points.valueAt(at) / wallSec);
  }
  const ratio = ratios.sort((a, b) => a - b)[ratios.length >> 1] ?? 1;
  return ratio > 300 && ratio < 1200 ? 1e-3 : 1;
}
