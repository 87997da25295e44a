import type { LossHistory } from '../analysis/health/loss-history.ts';
import { largest, median, medianError, smallest } from '../analysis/numbers/robust.ts';
import { clamp } from '../model/clamp.ts';
import { formatCount, formatNumber } from '../wording/quantities.ts';
import { isRunningMean, judgeableLoss, SMOOTH_NOISE } from './loss-shape.ts';
import type { Rule } from './rule.ts';

const LEAST_RATIO = 1.5;
const LEAST_SIGMAS = 6;
const LEAST_SHARE_OF_FIRST = 0.1;
const LEVELS_TO_BE_SURE = 2;
/** An epoch's start or a schedule's new cycle can lift a loss by up to this much, for a while. */
const MILD_RATIO = 2.5;
const LEVELS_IF_MILD = 8;
const EXPLODED_RATIO = 10;
/** No loss rises this much by design, not even that of a value function in reinforcement learning. */
const BEYOND_DOUBT_RATIO = 300;

/** A stretch at the end of the loss that is above its best level. */
interface Rise {
  best: number;
  now: number;
  /** The levels up to the last that was near the best, and those after it. */
  before: number[];
  since: number[];
  /** The standard error of a level's logarithm. */
  levelError: number;
}

export const diverging: Rule = {
  code: 'diverging',
  judge(facts) {
    const loss = judgeableLoss(facts);
    if (typeof loss === 'string') return loss;
    const { label, history } = loss;
    const rise = facts.loss!.nonFinite.ongoing ? undefined : riseOf(history);
    if (!rise || isRecovering(rise) || hasBeenThereBefore(rise)) return [];
    const { best, now, since } = rise;
    if (isRunningMean(facts) && now < MILD_RATIO * best) return [];
    const isBeyondDoubt = now >= BEYOND_DOUBT_RATIO * Math.max(best, history.first);
    if (!isBeyondDoubt && !wasMeantToFall(rise, history))
      return 'the loss is noisy and never fell, so it may rise by design';

    const step = onsetStep(rise, history);
    const hasExploded = now >= EXPLODED_RATIO * Math.max(best, history.first / 3);
    const evidence = `${label} has risen from ${formatNumber(best)} to ${formatNumber(since.at(-1)!)} since step ${formatCount(step)}`;
    const action = 'Lower the learning rate, and restart from before the rise.';
    const isCritical = isBeyondDoubt || (hasExploded && history.noise < 4 * SMOOTH_NOISE);
    return [{ severity: isCritical ? 'critical' : 'warning', step, evidence, action, metric: label }];
  },
};

function riseOf({ levels, noise, levelPoints, first }: LossHistory): Rise | undefined {
  const values = levels.map(({ value }) => value);
  const [best, now] = [smallest(values), smallest(values.slice(-LEVELS_TO_BE_SURE))];

  const levelError = medianError(noise, levelPoints);
  const height = Math.log(now / best);
  const isHigh = height >= Math.max(Math.log(LEAST_RATIO), LEAST_SIGMAS * levelError);
  if (!(isHigh && now - best >= LEAST_SHARE_OF_FIRST * first)) return undefined;
  const nearBest = best * Math.exp(clamp(3 * levelError, height / 6, height / 4));
  const start = values.findLastIndex((value) => value <= nearBest) + 1;
  return { best, now, before: values.slice(0, start), since: values.slice(start), levelError };
}

/** A GAN's or a value function's loss under a plain name is noisy, and wanders or climbs from its first step. */
function wasMeantToFall({ before, now }: Rise, { noise, first }: LossHistory): boolean {
  if (noise < SMOOTH_NOISE && now > 2 * first) return true;
  const settled = median(before.slice(before.length >> 1));
  return before.length >= 4 && first >= settled * Math.exp(Math.max(clamp(8 * noise, 0.2, 0.6), 2 * noise));
}

/** On its way down from a spike or from an epoch's start, or too soon after one to tell. */
function isRecovering({ since, best, levelError }: Rise): boolean {
  const half = since.length >> 1;
  const [latest, highest] = [since.at(-1)!, largest(since)];
  const isClimbing =
    median(since.slice(-half)) > median(since.slice(0, half)) * Math.exp(Math.max(0.02, 2 * levelError));
  const isMild = latest < MILD_RATIO * best;
  if (isMild && since.length < LEVELS_IF_MILD) return true;
  if (isClimbing) return latest < Math.sqrt(best * highest);
  return latest - best < (isMild ? 0.85 : 0.5) * (highest - best) * Math.exp(-3 * levelError);
}

/** A sawtooth or a cyclic schedule rises from a low to this height, and comes down, again and again. */
function hasBeenThereBefore({ before, since, now }: Rise): boolean {
  const likeRatio = (now / before.at(-1)!) ** 0.6;
  let lowest = Infinity;
  let levelsUp = 0;
  for (const value of before) {
    lowest = Math.min(lowest, value);
    if (value / lowest >= likeRatio) levelsUp++;
  }
  return levelsUp >= Math.max(LEVELS_TO_BE_SURE, since.length / 4);
}

/** A jump gives the exact step. For a slow rise it is the first step of the first high level. */
function onsetStep({ before }: Rise, { levels, jumps }: LossHistory): number {
  const stepOfLevel = (offset: number): number => levels[before.length + offset]?.firstStep ?? Infinity;
  return jumps.find(({ step }) => step >= stepOfLevel(-1) && step < stepOfLevel(1))?.step ?? stepOfLevel(0);
}
