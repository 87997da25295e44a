// How long steps take, from the best evidence a job gives: a logged tag, step spans, or a clock.
import type { Points } from '../../store/points.ts';
import { countsEpochs, intervalOf, type Metric, trainingMetric } from '../metrics/metric.ts';
import { median } from '../numbers/robust.ts';
import type { RankSpans } from '../spans/rank-spans.ts';
import { leastDifference } from './coarse-clock.ts';
import { Increments, type Stepped } from './increments.ts';
import type { StepTimes } from './samples.ts';
import { VagueTimes } from './vague-times.ts';
import { wholeRunTimes } from './whole-run.ts';

/** If step spans stop this long before the metrics do, only some steps were traced. */
const SPAN_LAG_SEC = 180;

/** What step times are listed as, when no tag holds them. */
export const STEP_TIME_LABEL = 'step time';

export class StepTimeFinder {
  private readonly increments = new WeakMap<Points, Increments>();

  /** `best` is the truest measure of a step. `wall` includes all that happens between steps. */
  find(
    metrics: readonly Metric[],
    axis: Metric | undefined,
    spans: RankSpans | undefined,
  ): { best?: StepTimes; wall?: StepTimes } {
    const trainingAxis = axis?.isEvaluation ? undefined : axis;
    const step = spans?.step && coversTheJob(spans, trainingAxis) ? spans.step : undefined;
    const stepped = step && { points: step.durations, restarts: spans!.attemptStarts.map((index) => ({ index })) };
    const hasOwnClock = stepped && !spans!.files.some(({ origin }) => origin.traits.isProfile);
    const wall = this.differences(hasOwnClock ? stepped : trainingAxis?.series, 'wall time');
    const measured: StepTimes | undefined =
      stepped && !(wall && spans!.hasPartsOutsideStep)
        ? { origin: 'spans', points: stepped.points, unitSec: 1, attemptStarts: spans!.attemptStarts }
        : undefined;
    const total = trainingMetric(metrics, 'total_step_time');
    const totals = total && this.differences(total.series, 'value', stepBeforeFirst(total, metrics));
    // A progress bar's rate is smoothed and rounded, so anything else is better.
    const logged = trainingMetric(metrics, 'step_time');
    const isOfBatches = logged && countsEpochs(axis) && !logged.isChosen && !isFromBar(logged);
    const tagged = logged && !isOfBatches ? fromTag(logged, trainingAxis) : undefined;
    const yields = tagged?.isSmoothed && !axis?.traits.isConsole;
    const named = (yields ? undefined : tagged) ?? measured ?? totals;
    if (!trainingAxis) return { best: named ?? wall ?? tagged, wall };

    const vague = new VagueTimes(metrics, trainingAxis, countsEpochs(axis));
    const clock = wall ?? this.elapsed(vague);
    const best = named ?? vague.level(clock) ?? clock ?? tagged ?? vague.average();
    if (best) return { best, wall: clock };
    const arrived = this.arrivals(trainingAxis);
    return { best: wholeRunTimes(metrics, trainingAxis) ?? arrived, wall: arrived };
  }

  private elapsed(vague: VagueTimes): StepTimes | undefined {
    const total = vague.total();
    const times = total && this.differences(total.series, 'value');
    return times && { ...times, origin: 'wall', unitSec: total.unitSec ?? 1 };
  }

  private arrivals({ files, series }: Metric): StepTimes | undefined {
    const arrivals = files.findLast(({ stepArrivals }) => stepArrivals)?.stepArrivals;
    if (!arrivals) return undefined;
    // Steps also go back at each epoch in some loops, so only a fall that the log counts as a restart begins an attempt.
    const restarts = arrivals.falls.filter((fall) =>
      series.restarts.some(({ step, stepBefore }) => step <= fall.step && fall.stepBefore <= stepBefore),
    );
    const times = this.differences({ points: arrivals.points, restarts }, 'value', undefined, 0);
    return times && { ...times, origin: 'wall' };
  }

  private differences(
    series: Stepped | undefined,
    of: Increments['of'],
    stepAtZero?: number,
    knownLeast?: number,
  ): StepTimes | undefined {
    if (!series?.points.length || (of === 'wall time' && !hasTimes(series.points))) return undefined;
    const least = knownLeast ?? leastDifference(series.points, of);
    const known = this.increments.get(series.points);
    const shares = sharesSteps(series.points);
    const isSame = known?.of === of && known.least === least && known.sharesSteps === shares;
    const increments = isSame ? known : new Increments(series, of, least, stepAtZero, shares);
    increments.series = series;
    this.increments.set(series.points, increments);
    const { points, attemptStarts } = increments;
    return points.length > 0
      ? { origin: of === 'value' ? 'totals' : 'wall', points, unitSec: 1, attemptStarts }
      : undefined;
  }
}

/** As when each batch is logged with only its epoch. */
const sharesSteps = (points: Points): boolean =>
  points.length > 1.5 * (points.stepAt(points.length - 1) - points.stepAt(0) + 1);

const hasTimes = (points: Points): boolean => [0, points.length - 1].some((at) => !Number.isNaN(points.wallAt(at)));

function coversTheJob({ hasTrace, step }: RankSpans, axis: Metric | undefined): boolean {
  const points = axis?.series.points;
  if (!points || points.length < 2) return true;
  if (!hasTrace) return Number.isNaN(points.wallAt(0));
  const { durations } = step!;
  const last = durations.length - 1;
  return !(points.wallAt(points.length - 1) > durations.wallAt(last) + 2 * durations.valueAt(last) + SPAN_LAG_SEC);
}

function fromTag(metric: Metric, axis: Metric | undefined): StepTimes {
  const { points, restarts } = metric.series;
  const attemptStarts = restarts.map(({ index }) => index);
  // Megatron-LM logs no time for an attempt's first step, so the loss shows a restart first.
  const restart = axis?.format === metric.format ? axis.series.restarts.at(-1) : undefined;
  if (restart && restart.wallSec > points.wallAt(points.length - 1)) attemptStarts.push(points.length);
  const metricUnitSec = metric.unitSec ?? guessUnitSec(points);
  // Some jobs log the time since they last logged, and Catalyst counts its steps in samples.
  const interval = intervalOf(points) ?? 1;
  const coversInterval = interval > 1 && Math.abs(Math.log((ratioToWall(points) * metricUnitSec) / interval)) < 0.4;
  const unitSec = metricUnitSec / (coversInterval && !isFromBar(metric) ? interval : 1);
  return { origin: 'logged', points, unitSec, attemptStarts, metric, metricUnitSec, isSmoothed: isFromBar(metric) };
}

export const isFromBar = ({ series }: Metric): boolean => series.tag.startsWith('progress_bar/');

/** nv-one-logger logs how many iterations its total covers. */
function stepBeforeFirst(total: Metric, metrics: readonly Metric[]): number | undefined {
  const countTag = total.series.tag.replace('total_iteration_time_sec', 'num_iterations');
  const counts = metrics.find(({ series }) => series.tag === countTag)?.series.points;
  return counts?.length ? counts.stepAt(0) - counts.valueAt(0) : undefined;
}

/** A name without a unit means seconds, unless the wall clock shows the values to be milliseconds. */
export function guessUnitSec(points: Points): number {
  const ratio = ratioToWall(points);
  return ratio > 300 && ratio < 1200 ? 1e-3 : 1;
}

/** The latest values against the wall time of a step. NaN without times. */
function ratioToWall(points: Points): number {
  const ratios: number[] = [];
  for (let at = Math.max(1, points.length - 15); at < points.length; at++) {
    const wallSec = (points.wallAt(at) - points.wallAt(at - 1)) / (points.stepAt(at) - points.stepAt(at - 1));
    if (wallSec > 0) ratios.push(points.valueAt(at) / wallSec);
  }
  return median(ratios.filter(Number.isFinite));
}
