// fp16 training skips a step whenever its gradients overflow, and logs NaN or an infinity for it. That is healthy.
import type { NonFiniteGap } from '../analysis/health/non-finite.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { type MetricData, trainingMetric, valueAtStep } from '../analysis/metrics/metric.ts';

/** The loss scale starts at up to 2^32, and a step is skipped for each halving. */
const MOST_SKIPPED_STEPS = 35;

export const isShortEnoughToSkip = ({ firstStep, lastStep }: NonFiniteGap): boolean =>
  lastStep - firstStep < MOST_SKIPPED_STEPS;

/** The loss scale, if it is in use: bf16 jobs log a constant 1. */
export function lossScale({ metrics }: RuleFacts): MetricData | undefined {
  const metric = trainingMetric(metrics, 'loss_scale');
  const points = metric?.series.points;
  return points && points.valueAt(points.length - 1) > 1 ? metric : undefined;
}

/** Whether the job logs a loss scale, or has come back from an overflow before. */
export const skipsSteps = (facts: RuleFacts): boolean =>
  lossScale(facts) !== undefined || (facts.gradNorm?.nonFinite.past.length ?? 0) > 0;

/** Whether the loss scale is still on its way down to one that does not overflow. */
export function isScalingDown(gap: NonFiniteGap, facts: RuleFacts): boolean {
  const scale = lossScale(facts)?.series.points;
  if (!scale || !isShortEnoughToSkip(gap)) return false;
  return scale.valueAt(scale.length - 1) < valueAtStep(scale, gap.firstStep - 1);
}

/** Whether a run of non-finite losses that has ended looks like steps that loss scaling skipped. */
export function wasSkipped(gap: NonFiniteGap, facts: RuleFacts): boolean {
  const overflowed = ({ firstStep, lastStep }: NonFiniteGap): boolean =>
    firstStep <= gap.firstStep && gap.firstStep <= lastStep;
  const gradientGaps = facts.gradNorm?.nonFinite.past ?? [];
  return (
    isShortEnoughToSkip(gap) && (lossScale(facts) !== undefined || gradientGaps.findLast(overflowed) !== undefined)
  );
}
