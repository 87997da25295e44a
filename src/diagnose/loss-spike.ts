import type { LossHistory } from '../analysis/health/loss-history.ts';
import type { Jump } from '../analysis/health/loss-jumps.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { trainingMetric, valueAtStep } from '../analysis/metrics/metric.ts';
import { clamp } from '../model/clamp.ts';
import { formatCount, formatNumber } from '../wording/quantities.ts';
import { isRunningMean, judgeableLoss, SMOOTH_NOISE } from './loss-shape.ts';
import type { Rule } from './rule.ts';

const LEAST_RATIO = 1.5;
export const WARNING_RATIO = 2;
const LEAST_SIGMAS = 5;
/** Up to this ratio a jump could be an epoch's start or a hard batch, so it has to stand out further. */
const MILD_RATIO = 3;
/** A spike is at least this many times the size of the rises that this loss often makes. */
const LEAST_USUAL_RISES = 7;
const LEAST_USUAL_RISES_IF_MILD = 10;
/** A loss that has fallen to nearly nothing leaps by large ratios on any hard batch. */
const LEAST_SHARE_OF_FIRST = 0.1;
/** A hard batch can lift a loss by up to this ratio if the loss is very noisy, or is noisy and has not fallen yet. */
const WILD_RATIO = 10;
const WILD_NOISE = 0.4;
const FEWEST_HISTORY_POINTS = 30;
const FRESH_POINTS = 10;
const OLD_POINTS = 2000;
const MOST_SPIKES = 100;

export const lossSpike: Rule = {
  code: 'loss_spike',
  judge(facts) {
    const loss = judgeableLoss(facts);
    if (typeof loss === 'string') return loss;
    const { history, label } = loss;
    const spikes = spikesOf(facts);
    const alarming = spikes.find(
      ({ index, peak, baseline }) => index >= history.count - OLD_POINTS && peak >= WARNING_RATIO * baseline,
    );
    const spike = alarming ?? spikes.at(-1);
    if (!spike) return [];
    const { step, baseline, peak } = spike;
    const others = spikes.length > 1 ? ` (${formatCount(spikes.length)} spikes in all)` : '';
    const evidence = `${label} spiked from ${formatNumber(baseline)} to ${formatNumber(peak)} at step ${formatCount(step)}${others}`;
    const action = 'Look at the batch and the gradient norm there.';
    return [{ severity: alarming ? 'warning' : 'info', step, evidence, action, metric: label }];
  },
};

/** The latest jumps that are spikes, oldest first. */
export function spikesOf(facts: RuleFacts): Jump[] {
  const loss = judgeableLoss(facts);
  if (typeof loss === 'string') return [];
  const { history } = loss;
  const candidates = history.jumps
    .filter((jump) => standsOut(jump, history) && !startsOver(jump, facts))
    .slice(-MOST_SPIKES);
  return candidates.filter((jump) => !isEpochJump(jump, facts) && !isPeriodic(jump, candidates));
}

/** A job that is started again in the same log begins with a high loss again. */
function startsOver({ index }: Jump, { loss }: RuleFacts): boolean {
  const { points } = loss!.metric.series;
  return index > 0 && points.stepAt(index) <= points.stepAt(0);
}

const isMild = ({ peak, baseline }: Jump): boolean => peak < MILD_RATIO * baseline;

/** Large, and far beyond both the loss's usual noise and its occasional rises. */
function standsOut(jump: Jump, history: LossHistory): boolean {
  const { index, baseline, peak, usualRiseRatio, noise, recoveryPoints } = jump;
  // A jump that stays up is left to `diverging`, unless it is large and too recent to have come down.
  const isFresh = !isMild(jump) && history.count - index <= FRESH_POINTS;
  const leastRises = isMild(jump) ? LEAST_USUAL_RISES_IF_MILD : LEAST_USUAL_RISES;
  return (
    (recoveryPoints !== undefined || isFresh) &&
    peak >= leastPeak(jump, history) &&
    Math.log(peak / baseline) >= LEAST_SIGMAS * noise &&
    peak / baseline - 1 >= leastRises * (usualRiseRatio - 1)
  );
}

function leastPeak({ index, baseline, noise }: Jump, { first, count }: LossHistory): number {
  const hasFallen = index >= FEWEST_HISTORY_POINTS && baseline <= 0.8 * first;
  if (noise > WILD_NOISE || (noise > SMOOTH_NOISE && !hasFallen)) return Math.max(WILD_RATIO * baseline, first);
  const ratio = count < FEWEST_HISTORY_POINTS ? MILD_RATIO : LEAST_RATIO;
  return Math.max(ratio * baseline, baseline + LEAST_SHARE_OF_FIRST * first);
}

/** A new epoch or a schedule's new cycle lifts the loss mildly, and takes a good part of its length to wear off. */
function isEpochJump(jump: Jump, facts: RuleFacts): boolean {
  const wearsOffSlowly = (jump.recoveryPoints ?? 0) >= clamp(jump.index / 10, 3, 12);
  return isMild(jump) && (wearsOffSlowly || isRunningMean(facts) || startsEpoch(jump.step, facts));
}

function startsEpoch(step: number, { metrics, loggingInterval = 1 }: RuleFacts): boolean {
  const epochs = trainingMetric(metrics, 'epoch')?.series.points;
  if (!epochs) return false;
  const epochAt = (points: number): number => valueAtStep(epochs, step + points * loggingInterval);
  // When epochs are only a few points long, every point is near the start of one.
  return Math.floor(epochAt(1)) > Math.floor(epochAt(-2)) && epochAt(0) - epochAt(-10) < 2;
}

/** One of three evenly spaced jumps, as epochs give. */
function isPeriodic(jump: Jump, jumps: Jump[]): boolean {
  const at = jumps.indexOf(jump);
  return [at - 2, at - 1, at].some((from) => {
    const [a, b, c] = [jumps[from], jumps[from + 1], jumps[from + 2]];
    return a && b && c && Math.abs(c.step - 2 * b.step + a.step) <= 0.03 * (b.step - a.step);
  });
}
