import type { Gap, NonFiniteHistory } from '../analysis/health/non-finite.ts';
import type { JobFacts, Watched } from '../analysis/job-facts.ts';
import { lastStepOf, trainingMetric, valueAtStep } from '../analysis/metrics/metric.ts';
import { largest, sum } from '../analysis/numbers/robust.ts';
import { formatCount, formatNumber, plural } from '../model/quantities.ts';
import type { Found, Rule } from './rule.ts';

const POINTS_TO_BE_SURE = 3;
/** fp16 training starts with a loss scale of up to 2^32, and skips a step for each halving. */
const MOST_SKIPPED_STEPS = 35;
const RESTART = 'Restart from an earlier checkpoint; check the data and the learning rate there.';

export const nonFinite: Rule = {
  code: 'non_finite',
  judge(facts, { state }) {
    const { loss, gradNorm, otherLosses } = facts;
    if (!loss && !gradNorm && otherLosses.length === 0) return 'no loss or gradient norm is logged';
    const isOver = state !== 'running';
    const found =
      (loss && lastingLoss(loss, facts, isOver)) ??
      (gradNorm && lastingGradient(gradNorm, facts, isOver)) ??
      otherLosses.map((other) => lastingOtherLoss(other, facts, isOver)).find(Boolean) ??
      (loss && passingLoss(loss, facts));
    return found ? [found] : [];
  },
};

const since = ({ metric }: Watched, gap: Gap): string =>
  `${metric.label} has been ${formatNumber(gap.value)} since step ${formatCount(gap.firstStep)}`;

const stepsIn = ({ firstStep, lastStep }: Gap): number => lastStep - firstStep + 1;

/** Longer than any gap that the series has come back from, with room to spare. */
function outlastsPast({ ongoing, past }: NonFiniteHistory): boolean {
  return past.length === 0 || ongoing!.count > 2 * largest(past.map(({ count }) => count)) + 1;
}

function lastingLoss(loss: Watched, facts: JobFacts, isOver: boolean): Found | undefined {
  const gap = loss.nonFinite.ongoing;
  if (!gap) return undefined;
  // A point that is one of every N is far likelier to be the rule than one skipped step.
  const isConvincing =
    gap.count >= POINTS_TO_BE_SURE || isOver || ((facts.loggingInterval ?? 1) > 1 && !scaleOf(facts));
  if (!isConvincing || !outlastsPast(loss.nonFinite) || isScalingDown(gap, facts)) return undefined;
  return {
    severity: 'critical',
    step: gap.firstStep,
    evidence: since(loss, gap),
    action: RESTART,
    metric: loss.metric.label,
  };
}

/** The Hugging Face Trainer logs a NaN loss as 0, and Megatron-LM leaves it out. */
function lastingGradient(gradNorm: Watched, facts: JobFacts, isOver: boolean): Found | undefined {
  const gap = gradNorm.nonFinite.ongoing;
  if (!gap) return undefined;
  const points = facts.loss?.metric.series.points;
  const isZeroed = points !== undefined && valueAtStep(points, gap.lastStep) === 0;
  const isLeftOut =
    points !== undefined &&
    lastStepOf(points)! < gap.lastStep - (gap.count > 1 || isOver ? 0 : Infinity) &&
    lastStepOf(points)! < gap.firstStep;
  const isHidden =
    (isZeroed && (gap.count > 1 || isOver || (facts.loggingInterval ?? 1) > 1)) ||
    (isLeftOut && !isScalingDown(gap, facts) && (gap.count > 1 || !scaleOf(facts)));
  const hasLasted =
    gap.count >= POINTS_TO_BE_SURE && stepsIn(gap) > MOST_SKIPPED_STEPS && outlastsPast(gradNorm.nonFinite);
  // Loss scaling overflows to infinity, and soon after the start or for a step or two. It does not stay at NaN.
  const isNaNMidway =
    Number.isNaN(gap.value) &&
    gap.count >= 2 * POINTS_TO_BE_SURE &&
    gradNorm.nonFinite.wasEverFinite &&
    !scaleOf(facts) &&
    outlastsPast(gradNorm.nonFinite);
  if (!isHidden && !hasLasted && !isNaNMidway) return undefined;
  const hiding = isHidden ? `, and the trainer ${isZeroed ? 'logs the NaN loss as 0' : 'leaves the NaN loss out'}` : '';
  return {
    severity: 'critical',
    step: gap.firstStep,
    evidence: since(gradNorm, gap) + hiding,
    action: RESTART,
    metric: gradNorm.metric.label,
  };
}

/** Another rank's loss, a part of the loss, or a validation loss. One that was never finite is not in use. */
function lastingOtherLoss(other: Watched, facts: JobFacts, isOver: boolean): Found | undefined {
  const { metric, nonFinite } = other;
  const gap = nonFinite.ongoing;
  if (metric.rank !== undefined && metric.isWholeLoss && !metric.isEvaluation) {
    const found = lastingLoss(other, facts, isOver);
    return found && { ...found, rank: metric.rank };
  }
  if (
    !gap ||
    !outlastsPast(nonFinite) ||
    (!metric.isEvaluation && (gap.count < POINTS_TO_BE_SURE || !nonFinite.wasEverFinite))
  )
    return undefined;
  const action = metric.isEvaluation
    ? 'Check the evaluation data and its precision.'
    : 'Check what feeds that term of the loss.';
  return { severity: 'warning', step: gap.firstStep, evidence: since(other, gap), action, metric: metric.label };
}

/** Gaps that the loss came back from. With the gradient norm gone too, or a loss scale, they were skipped steps. */
function passingLoss({ metric, nonFinite: { past } }: Watched, facts: JobFacts): Found | undefined {
  const [first] = past;
  if (!first) return undefined;
  const gradientGaps = facts.gradNorm?.nonFinite.past ?? [];
  const wasSkipped = (gap: Gap): boolean =>
    stepsIn(gap) <= MOST_SKIPPED_STEPS &&
    (scaleOf(facts) !== undefined ||
      gradientGaps.some(({ firstStep, lastStep }) => firstStep <= gap.firstStep && gap.firstStep <= lastStep));
  const count = sum(past.map((gap) => gap.count));
  const evidence = `${metric.label} was not finite at ${plural(count, 'point')}, first at step ${formatCount(first.firstStep)}, and recovered`;
  if (past.slice(-50).every(wasSkipped))
    return {
      severity: 'info',
      step: first.firstStep,
      evidence,
      action: 'These look like skipped steps.',
      metric: metric.label,
    };
  return {
    severity: 'warning',
    step: first.firstStep,
    evidence,
    action: 'Check those batches, and whether the update was skipped.',
    metric: metric.label,
  };
}

/** The loss scale, if it is in use: bf16 jobs log a constant 1. */
function scaleOf({ metrics }: JobFacts): Watched['metric']['series']['points'] | undefined {
  const points = trainingMetric(metrics, 'loss_scale')?.series.points;
  return points && points.valueAt(points.length - 1) > 1 ? points : undefined;
}

/** Whether the loss scale is still on its way down to one that does not overflow. */
function isScalingDown(gap: Gap, facts: JobFacts): boolean {
  const scale = scaleOf(facts);
  return (
    scale !== undefined &&
    stepsIn(gap) <= MOST_SKIPPED_STEPS &&
    scale.valueAt(scale.length - 1) < valueAtStep(scale, gap.firstStep - 1)
  );
}
