import { lastAscentStart } from '../analysis/health/fresh-starts.ts';
import { isAbove, stretchOf } from '../analysis/health/stretch.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { lastStepOf, type MetricData, type Points } from '../analysis/metrics/metric.ts';
import { smallest } from '../analysis/numbers/robust.ts';
import { isAccuracyLike } from '../conventions/tags.ts';
import { clamp } from '../model/clamp.ts';
import type { Storage } from '../model/hardware.ts';
import { formatCount, formatNumber, formatPercent } from '../wording/quantities.ts';
import type { Rule } from './rule.ts';

const FEWEST_POINTS = 4;
/** This many evaluations in a row must be above the best. */
const POINTS_TO_BE_SURE = 3;
const LEAST_RISE = 0.03;
const WARNING_RISE = 0.2;
/** Overfitting alone seldom multiplies the loss by this much. */
const STEEP_RATIO = 3;
const LEAST_NOISES = 3;
const LEAST_TRAINING_FALL = 0.03;
/** A loss that has fallen to nearly nothing rises by large ratios on a few samples. */
const LEAST_SHARE_OF_FIRST = 0.03;

export const overfitting: Rule = {
  code: 'overfitting',
  judge(facts, _liveness, { storage }) {
    const validation = facts.otherLosses.find(({ metric }) => metric.isEvaluation && !metric.isSecondary);
    if (!facts.loss || !validation) return 'it takes a training and a validation loss';
    if (facts.hasMovingTarget) return 'the loss of reinforcement learning or of a GAN rises by design';
    if (validation.hasCountedSteps) return 'the log does not give the steps of the validation loss';
    const { label, series } = validation.metric;
    const { points } = series;
    const start = lastAscentStart(points);
    if (points.length - start < FEWEST_POINTS) return `it takes ${FEWEST_POINTS} points of the validation loss`;
    const rise = riseOf(points, start);
    if (!rise) return [];
    const { best, now, step } = rise;
    const training = trainingLossBeside(points, facts);
    if (!training) return 'the training and validation losses count different steps';
    if (!hasFallenSince(step, training)) return [];

    const score = improvingScore(step, points, facts);
    const isLarge = now >= best + Math.max(WARNING_RISE * best, LEAST_SHARE_OF_FIRST * points.valueAt(start));
    const risen = `has risen ${formatPercent(now / best - 1)} to ${formatNumber(now)} while the training loss fell`;
    const saved = facts.stepUnit === 'epoch' ? undefined : nearestCheckpoint(step, storage);
    const remedy =
      isLarge && now >= STEEP_RATIO * best
        ? 'So steep a rise often means too high a learning rate: lower it. Otherwise stop'
        : 'Stop';
    return [
      {
        severity: isLarge && !score ? 'warning' : 'info',
        step,
        evidence: `${label} was best at step ${formatCount(step)} (${formatNumber(best)}), and ${risen}${score ? `; ${score.label} is still improving` : ''}`,
        action: `${saved ? `The nearest checkpoint is ${saved}.` : 'Use the checkpoint nearest to that.'} ${remedy} earlier, or add data or regularisation.`,
        metric: label,
      },
    ];
  },
};

function riseOf(points: Points, start: number): { best: number; now: number; step: number } | undefined {
  const { low: best, lowAt } = points.extent(start, points.length);
  const latest = stretchOf(points, points.length - POINTS_TO_BE_SURE, points.length);
  if (!latest || best <= 0 || lowAt >= points.length - POINTS_TO_BE_SURE) return undefined;
  // The lowest of many noisy values is partly luck, so the rise is measured from those around it.
  const reach = clamp(Math.floor((points.length - start) / 20), 0, 8);
  const around = stretchOf(points, Math.max(start, lowAt - reach), lowAt + reach + 1)!;
  const { noise } = stretchOf(points, Math.max(start, lowAt - POINTS_TO_BE_SURE), points.length)!;
  const isRisen = smallest(latest.values) - around.median >= Math.max(LEAST_RISE * best, LEAST_NOISES * noise);
  return isRisen ? { best, now: latest.values.at(-1)!, step: points.stepAt(lowAt) } : undefined;
}

/** Keras counts one loss in batches, and another, like the validation loss, in epochs. */
function trainingLossBeside(validation: Points, { loss, otherLosses }: RuleFacts): Points | undefined {
  const lastStep = lastStepOf(validation)!;
  return [loss!, ...otherLosses]
    .filter(({ metric }) => !metric.isEvaluation && !metric.isSecondary)
    .map(({ metric }) => metric.series.points)
    .find((points) => Math.abs((lastStepOf(points) ?? Infinity) - lastStep) <= lastStep / 2);
}

function hasFallenSince(step: number, training: Points): boolean {
  const start = lastAscentStart(training);
  const at = Math.min(training.length - 1, training.indexOfStep(step, start));
  const reach = Math.min(64, Math.floor((training.length - at) / 6));
  const then = stretchOf(training, Math.max(start, at - reach), at + reach + 1);
  const now = stretchOf(training, training.length - 2 * reach - 1, training.length);
  if (!then || !now) return false;
  return now.median < then.median - LEAST_TRAINING_FALL * Math.abs(then.median) && isAbove(then, now, 2);
}

/** A classifier that grows too sure of itself has a rising loss while it still gets more answers right. */
function improvingScore(bestStep: number, validation: Points, { metrics }: RuleFacts): MetricData | undefined {
  const lastStep = lastStepOf(validation)!;
  const score = metrics.find(
    ({ role, isEvaluation, isSecondary, series }) =>
      role === 'score' && isEvaluation && !isSecondary && series.points.length > 0 && isAccuracyLike(series.tag),
  );
  if (!score) return undefined;
  const { points } = score.series;
  const { highAt } = points.extent(lastAscentStart(points), points.length);
  return highAt >= 0 && points.stepAt(highAt) > (bestStep + lastStep) / 2 ? score : undefined;
}

function nearestCheckpoint(step: number, storage?: Storage): string | undefined {
  return storage?.numbered?.toSorted((a, b) => Math.abs(a.step - step) - Math.abs(b.step - step))[0]?.name;
}
