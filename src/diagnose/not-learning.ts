import { constantFrom, isAbove, stretchOf } from '../analysis/health/stretch.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { type MetricData, type Points, trainingMetric } from '../analysis/metrics/metric.ts';
import { largest, smallest } from '../analysis/numbers/robust.ts';
import { formatCount, formatNumber } from '../wording/quantities.ts';
import type { Found, Rule } from './rule.ts';

const FEWEST_POINTS = 10;
/** fp16 skips up to 35 steps while its scale comes down, and some trainers log zeros for those. */
const FEWEST_STEPS = 40;
/** A schedule may end at 0 a little before the job does. */
const LEAST_SHARE_AT_ZERO_RATE = 0.1;
const LEAST_DROP_OF_FIRST = 0.05;
const FLAT = { points: 100, steps: 300, parts: 8, latestFirstStep: 100, mostNoise: 0.1, mostRange: 0.02 };

/** A metric that has held one value since `step`. */
interface Stuck {
  metric: MetricData;
  index: number;
  step: number;
  value: number;
}

export const notLearning: Rule = {
  code: 'not_learning',
  judge(facts, _liveness, _environment, earlier) {
    if (!facts.loss) return 'no training loss is logged';
    if (facts.loss.history.count < FEWEST_POINTS) return `it takes ${FEWEST_POINTS} points of the loss`;
    if (earlier.some(({ code, severity }) => code === 'non_finite' && severity === 'critical')) return [];
    const found = zeroRate(facts) ?? stuckLoss(facts) ?? zeroGradient(facts) ?? flatLoss(facts);
    return found ? [{ severity: 'warning', ...found }] : [];
  },
};

type Sign = Omit<Found, 'severity'> | undefined;

function stuck(metric: MetricData | undefined): Stuck | undefined {
  const points = metric?.series.points;
  const index = points && constantFrom(points, FEWEST_POINTS);
  if (!metric || !points || index === undefined) return undefined;
  const step = points.stepAt(index);
  const hasLasted = points.stepAt(points.length - 1) - step >= FEWEST_STEPS;
  return hasLasted ? { metric, index, step, value: points.valueAt(index) } : undefined;
}

/** A value printed with few decimals also comes to rest, but gradually. */
function stoppedAbruptly({ metric, index, value }: Stuck): boolean {
  if (index < FEWEST_POINTS) return true;
  const { points } = metric.series;
  const [first, before] = [stretchOf(points, 0, 3), stretchOf(points, index - FEWEST_POINTS, index)];
  if (!first || !before || new Set(before.values).size < FEWEST_POINTS - 2) return false;
  return Math.abs(before.median - value) >= LEAST_DROP_OF_FIRST * Math.abs(first.median);
}

function lossFellSince(step: number, { loss }: RuleFacts): boolean {
  const { points } = loss!.metric.series;
  const from = points.indexOfStep(step);
  const third = (points.length - from) / 3;
  const [early, late] = [
    stretchOf(points, from, from + third),
    stretchOf(points, points.length - third, points.length),
  ];
  if (!early || !late) return true;
  return isAbove(early, late, 3) || points.valueAt(from) - late.median > 5 * late.noise;
}

const since = ({ index, step }: Stuck): string => (index === 0 ? 'from the start' : `since step ${formatCount(step)}`);

function zeroRate(facts: RuleFacts): Sign {
  // A frozen group of parameters has a rate of 0 by design.
  const rates = facts.metrics.filter(({ role, isSecondary }) => role === 'learning_rate' && !isSecondary).map(stuck);
  const [rate] = rates;
  if (!rate || !rates.every((each) => each?.value === 0) || lossFellSince(rate.step, facts)) return undefined;
  const { label, series } = rate.metric;
  if (rate.index > (1 - LEAST_SHARE_AT_ZERO_RATE) * series.points.length) return undefined;
  if (rate.index > 0 && mayBeRounded(series.points.valueAt(rate.index - 1))) return undefined;
  return {
    step: rate.step,
    evidence: `the learning rate has been 0 ${since(rate)}, and the loss is not falling`,
    action: "Check the schedule's warmup and total steps.",
    metric: label,
  };
}

/** `lr: 0.0001` is followed by `lr: 0.0000` while the rate is still above 0. */
const mayBeRounded = (value: number): boolean => Math.abs(Number(value.toPrecision(1)) / value - 1) < 1e-6;

/** One term of a loss may be switched off. */
const isWholeLoss = ({ loss, otherLosses }: RuleFacts): boolean =>
  loss!.metric.isWholeLoss || otherLosses.every(({ metric }) => metric.isEvaluation);

function stuckLoss(facts: RuleFacts): Sign {
  const loss = facts.hasMovingTarget || !isWholeLoss(facts) ? undefined : stuck(facts.loss!.metric);
  // A pipeline's early stages log -1 or 0 in place of the loss.
  const isPlaceholder = loss && (loss.value < 0 || (loss.value === 0 && hasLiveGradient(facts)));
  if (!loss || isPlaceholder || !stoppedAbruptly(loss)) return undefined;
  return {
    step: loss.step,
    evidence: `${loss.metric.label} has been exactly ${loss.value === 0 ? 0 : formatNumber(loss.value)} ${since(loss)}`,
    action:
      loss.value === 0
        ? 'Check that masking or truncation leaves some labels, and that nothing overflows.'
        : 'Check that the optimizer steps, and that the outputs have not collapsed.',
    metric: loss.metric.label,
  };
}

function hasLiveGradient({ gradNorm }: RuleFacts): boolean {
  const points = gradNorm?.metric.series.points;
  return points !== undefined && points.extent(Math.max(0, points.length - FEWEST_POINTS), points.length).high > 0;
}

function zeroGradient(facts: RuleFacts): Sign {
  const norm = stuck(facts.gradNorm?.metric);
  // Some trainers log a norm of 0 when clipping is off.
  if (norm?.value !== 0 || !stoppedAbruptly(norm) || lossFellSince(norm.step, facts)) return undefined;
  const loss = stuck(facts.loss!.metric);
  if (facts.hasMovingTarget && norm.index === 0 && !loss) return undefined;
  return {
    step: norm.step,
    evidence: `${norm.metric.label} has been exactly 0 ${since(norm)}, so the weights get no update`,
    action: facts.hasMovingTarget
      ? 'Check whether all the samples of a group get the same reward.'
      : 'Check for frozen parameters, or a loss that is detached from them.',
    metric: norm.metric.label,
  };
}

function flatLoss(facts: RuleFacts): Sign {
  const { label, series } = facts.loss!.metric;
  const { points } = series;
  const steps = points.stepAt(points.length - 1) - points.stepAt(0);
  // A log that begins late may have missed the fall.
  const isLongEnough = points.length >= FLAT.points && steps >= FLAT.steps && points.stepAt(0) <= FLAT.latestFirstStep;
  if (!isLongEnough || facts.hasMovingTarget || !isWholeLoss(facts) || isWarmingUp(facts)) return undefined;
  const level = flatLevel(points);
  if (level === undefined || validationImproves(facts)) return undefined;
  return {
    step: points.stepAt(0),
    evidence: `${label} has stayed at ${formatNumber(level)}, within its noise, for all ${formatCount(steps)} ${facts.stepUnit ?? 'step'}s`,
    action: 'Check the learning rate, the labels, and that the optimizer has the parameters.',
    metric: label,
  };
}

/** Undefined if the loss has moved, or is so noisy that progress could hide in it, as a diffusion model's is. */
function flatLevel(points: Points): number | undefined {
  const [whole, first] = [stretchOf(points, 0, points.length), stretchOf(points, 0, 3)];
  if (!whole || !first || whole.noise === 0 || whole.noise > FLAT.mostNoise * whole.median) return undefined;
  if (Math.abs(first.median - whole.median) > 3 * whole.noise) return undefined;
  const size = Math.floor(points.length / FLAT.parts);
  const means = Array.from({ length: FLAT.parts }, (_, at) => points.extent(at * size, (at + 1) * size).mean);
  const error = whole.noise / Math.sqrt(size);
  const hasFallen = means[0]! - means.at(-1)! > Math.min(4 * error, FLAT.mostRange * whole.median);
  return !hasFallen && largest(means) - smallest(means) <= 6 * error ? whole.median : undefined;
}

function isWarmingUp({ metrics }: RuleFacts): boolean {
  const rate = trainingMetric(metrics, 'learning_rate')?.series.points;
  return rate !== undefined && rate.valueAt(rate.length - 1) > rate.valueAt(Math.floor(0.8 * (rate.length - 1)));
}

const validationImproves = ({ otherLosses }: RuleFacts): boolean =>
  otherLosses.some(
    ({ metric: { isEvaluation, series } }) =>
      isEvaluation &&
      series.points.length > 1 &&
      series.points.valueAt(series.points.length - 1) < 0.99 * series.points.valueAt(0),
  );
