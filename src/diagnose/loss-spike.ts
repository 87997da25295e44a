import type { LossHistory } from '../analysis/health/loss-history.ts';
import type { Jump } from '../analysis/health/loss-jumps.ts';
import type { JobFacts } from '../analysis/job-facts.ts';
import { trainingMetric, valueAtStep } from '../analysis/metrics/metric.ts';
import { formatCount, formatNumber } from '../model/quantities.ts';
import { judgeableLoss } from './loss-shape.ts';
import type { Rule } from './rule.ts';

const LEAST_RATIO = 1.5;
const LEAST_SIGMAS = 8;
/** A loss that has fallen to nearly nothing leaps by large ratios on any hard batch. */
const LEAST_SHARE_OF_FIRST = 0.1;
/** With this many jumps of a like size nearby, they are the loss's habit. */
const HABIT_JUMPS = 4;
const HABIT_REACH_POINTS = 1000;
const OLD_POINTS = 2000;

export const lossSpike: Rule = {
  code: 'loss_spike',
  judge(facts) {
    const loss = judgeableLoss(facts);
    if (typeof loss === 'string') return loss;
    const { history, label } = loss;
    const spikes = history.jumps
      .filter((jump) => isLarge(jump, history))
      .slice(-100)
      .filter((jump) => !isHabit(jump, history) && !startsEpoch(jump, facts));
    const recent = spikes.filter(({ index }) => index >= history.count - OLD_POINTS);
    const [spike] = recent.length > 0 ? recent : spikes.slice(-1);
    if (!spike) return [];
    const others = spikes.length > 1 ? ` (${formatCount(spikes.length)} spikes in all)` : '';
    const leap = `from ${formatNumber(spike.baseline)} to ${formatNumber(spike.peak)} at step ${formatCount(spike.step)}`;
    const action = 'Look at the batch and the gradient norm there.';
    return [
      {
        severity: recent.length > 0 ? 'warning' : 'info',
        step: spike.step,
        evidence: `${label} spiked ${leap}${others}`,
        action,
        metric: label,
      },
    ];
  },
};

/** One that never comes back is for `diverging` to judge. At the very end, a leap this large cannot wait. */
function isLarge({ index, baseline, peak, sigmas, recoveryPoints }: Jump, { first, count }: LossHistory): boolean {
  const isFresh = count - index <= 10 && peak >= 2 * LEAST_RATIO * baseline;
  return (
    (recoveryPoints !== undefined || isFresh) &&
    peak >= LEAST_RATIO * baseline &&
    sigmas >= LEAST_SIGMAS &&
    peak - baseline >= LEAST_SHARE_OF_FIRST * first
  );
}

const sizeOf = ({ peak, baseline }: Jump): number => Math.log(peak / baseline);

/** Heavy-tailed noise has many jumps, and an epoch's sawtooth has them evenly spaced. */
function isHabit(jump: Jump, { jumps }: LossHistory): boolean {
  const kin = jumps.filter(
    (other) => Math.abs(other.index - jump.index) <= HABIT_REACH_POINTS && sizeOf(other) >= 0.4 * sizeOf(jump),
  );
  if (kin.length > HABIT_JUMPS) return true;
  const steps = [...new Set(jumps.filter((other) => sizeOf(other) >= 0.4 * sizeOf(jump)).map(({ step }) => step))];
  const at = steps.indexOf(jump.step);
  const isEven = (a?: number, b?: number, c?: number): boolean =>
    a !== undefined && b !== undefined && c !== undefined && Math.abs(c - b - (b - a)) <= 0.03 * (b - a);
  const threeInARow = [-2, -1, 0].some((from) => isEven(steps[at + from], steps[at + from + 1], steps[at + from + 2]));
  // The first epoch begins at step 0, and a tooth takes a good part of its epoch to wear down.
  const isSlow = (jump.recoveryPoints ?? 0) >= 8;
  return threeInARow || (isSlow && at <= 1 && isEven(0, steps[0], steps[1]));
}

function startsEpoch(
  { step, peak, baseline, recoveryPoints = Infinity }: Jump,
  { metrics, loggingInterval = 1 }: JobFacts,
): boolean {
  const epochs = trainingMetric(metrics, 'epoch')?.series.points;
  const isAtBorder =
    epochs !== undefined &&
    Math.floor(valueAtStep(epochs, step + loggingInterval)) >
      Math.floor(valueAtStep(epochs, step - 2 * loggingInterval));
  const isShortEpoch =
    epochs !== undefined && valueAtStep(epochs, step) - valueAtStep(epochs, step - 10 * loggingInterval) >= 2;
  // A first tooth has no kin yet, but it is mild and slow where a spike is sharp.
  return peak < 3 * baseline && ((isAtBorder && !isShortEpoch) || recoveryPoints >= 12);
}
