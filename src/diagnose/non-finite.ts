import type { NonFiniteGap, NonFiniteHistory } from '../analysis/health/non-finite.ts';
import type { RuleFacts, WatchedMetric } from '../analysis/job-facts.ts';
import { lastStepOf, valueAtStep } from '../analysis/metrics/metric.ts';
import { largest, sum } from '../analysis/numbers/robust.ts';
import type { Severity } from '../model/verdict.ts';
import { formatCount, formatNumber, plural } from '../wording/quantities.ts';
import { rollBackAdvice } from './checkpoint-advice.ts';
import { isScalingDown, isShortEnoughToSkip, lossScale, skipsSteps, wasSkipped } from './loss-scaling.ts';
import type { Found, Rule } from './rule.ts';

const POINTS_TO_BE_SURE = 3;
const GAPS_TO_EXPLAIN = 50;

/** A series that ends in a gap. Without an `action` of its own, the advice is to go back to before the gap. */
interface Lasting extends Omit<Found, 'action'> {
  watched: WatchedMetric;
  action?: string;
}

export const nonFinite: Rule = {
  code: 'non_finite',
  judge(facts, { state }, { storage }) {
    const { loss, gradNorm, otherLosses } = facts;
    if (!loss && !gradNorm && otherLosses.length === 0) return 'no loss or gradient norm is logged';
    const isOver = state !== 'running';
    const found =
      (loss && lastingLoss(loss, facts, isOver)) ??
      (gradNorm && lastingGradient(gradNorm, facts, isOver)) ??
      otherLosses.map((other) => lastingOtherLoss(other, facts, isOver)).find(Boolean);
    if (!found) {
      const passing = loss && passingLoss(loss, facts);
      return passing ? [passing] : [];
    }
    const { watched, action, ...rest } = found;
    const advice = action ?? `${rollBackAdvice(watched, facts, storage)}; check the data and the learning rate there.`;
    return [{ ...rest, action: advice }];
  },
};

/** For a series that ends in a gap, which is a run of NaN or infinite points. */
function lasting(watched: WatchedMetric, severity: Severity, action?: string, remark = ''): Lasting {
  const { metric, nonFinite } = watched;
  const { value, firstStep: step } = nonFinite.ongoing!;
  const evidence = `${metric.label} has been ${formatNumber(value)} since step ${formatCount(step)}${remark}`;
  return { watched, severity, step, evidence, action, metric: metric.label };
}

/** The gap that the series ends in, if it is longer than any it has come back from, with room to spare. */
function unprecedentedGap({ ongoing, past }: NonFiniteHistory): NonFiniteGap | undefined {
  return ongoing && ongoing.count > 2 * largest(past.map(({ count }) => count)) + 1 ? ongoing : undefined;
}

const isSparse = ({ loggingInterval = 1 }: RuleFacts): boolean => loggingInterval > 1;

function lastingLoss(loss: WatchedMetric, facts: RuleFacts, isOver: boolean): Lasting | undefined {
  const gap = unprecedentedGap(loss.nonFinite);
  if (!gap || isScalingDown(gap, facts)) return undefined;
  if (gap.count >= POINTS_TO_BE_SURE) return lasting(loss, 'critical');
  if (skipsSteps(facts)) return undefined;
  // When only every Nth step is logged, a NaN point is unlikely to be a single skipped step.
  if (isOver || (isSparse(facts) && gap.count > 1)) return lasting(loss, 'critical');
  return isSparse(facts) ? lasting(loss, 'warning') : undefined;
}

function lastingGradient(gradNorm: WatchedMetric, facts: RuleFacts, isOver: boolean): Lasting | undefined {
  const { ongoing, wasEverFinite } = gradNorm.nonFinite;
  const hiding = ongoing && howLossIsHidden(ongoing, facts, isOver);
  if (hiding) return lasting(gradNorm, 'critical', undefined, `, and the trainer ${hiding}`);
  const gap = unprecedentedGap(gradNorm.nonFinite);
  if (!gap) return undefined;
  const hasLasted = gap.count >= POINTS_TO_BE_SURE && !isShortEnoughToSkip(gap);
  // Loss scaling overflows soon after the start, or for a step or two. It does not stay at NaN.
  const isNaNMidway = Number.isNaN(gap.value) && gap.count >= 2 * POINTS_TO_BE_SURE && wasEverFinite;
  return hasLasted || (isNaNMidway && !lossScale(facts) && !isRestart(gap, facts))
    ? lasting(gradNorm, 'critical')
    : undefined;
}

/** A job that does not restore its loss scale overflows again at each attempt. */
function isRestart(gap: NonFiniteGap, { restarts }: RuleFacts): boolean {
  return restarts.some(({ step }) => step === gap.firstStep);
}

/** The Hugging Face Trainer logs a NaN loss as 0, and Megatron-LM leaves it out. `gap` is the gradient norm's. */
function howLossIsHidden(gap: NonFiniteGap, facts: RuleFacts, isOver: boolean): string | undefined {
  const points = facts.loss?.metric.series.points;
  if (!points) return undefined;
  const isRepeated = gap.count > 1;
  // GRPO's loss starts at a true 0, just when fp16 overflows. A NaN loss gives a NaN gradient, not an infinite one.
  const mayBeOverflow = !Number.isNaN(gap.value) && isShortEnoughToSkip(gap) && points.valueAt(0) === 0;
  if (valueAtStep(points, gap.lastStep) === 0 && !mayBeOverflow && (isRepeated || isOver || isSparse(facts)))
    return 'logs the NaN loss as 0';
  const isLeftOut = lastStepOf(points)! < gap.firstStep && !isScalingDown(gap, facts);
  return isLeftOut && (isRepeated || (isOver && !lossScale(facts))) ? 'leaves the NaN loss out' : undefined;
}

/** Another rank's loss, a part of the loss, or a validation loss. */
function lastingOtherLoss(other: WatchedMetric, facts: RuleFacts, isOver: boolean): Lasting | undefined {
  const { metric, nonFinite } = other;
  if (metric.rank !== undefined && metric.isWholeLoss && !metric.isEvaluation) {
    const found = lastingLoss(other, facts, isOver);
    return found && { ...found, rank: metric.rank };
  }
  const gap = unprecedentedGap(nonFinite);
  if (!gap) return undefined;
  if (metric.isEvaluation) return lasting(other, 'warning', 'Check the evaluation data and its precision.');
  // A term that was never finite is not in use.
  if (gap.count < POINTS_TO_BE_SURE || !nonFinite.wasEverFinite) return undefined;
  return lasting(other, 'warning', 'Check what feeds that term of the loss.');
}

/** Gaps that the loss came back from. */
function passingLoss({ metric: { label }, nonFinite: { past } }: WatchedMetric, facts: RuleFacts): Found | undefined {
  const step = past[0]?.firstStep;
  if (step === undefined) return undefined;
  const count = sum(past.map((gap) => gap.count));
  const evidence = `${label} was not finite at ${plural(count, 'point')}, first at step ${formatCount(step)}, and recovered`;
  const found = { step, evidence, metric: label };
  return past.slice(-GAPS_TO_EXPLAIN).every((gap) => wasSkipped(gap, facts))
    ? { ...found, severity: 'info', action: 'These look like skipped steps.' }
    : { ...found, severity: 'warning', action: 'Check those batches, and whether the update was skipped.' };
}
