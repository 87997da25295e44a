import type { Level } from '../analysis/health/loss-history.ts';
import { largest, median, smallest } from '../analysis/numbers/robust.ts';
import { formatCount, formatNumber } from '../model/quantities.ts';
import { judgeableLoss } from './loss-shape.ts';
import type { Rule } from './rule.ts';

const LEAST_RATIO = 1.3;
const LEAST_SIGMAS = 6;
const LEAST_SHARE_OF_FIRST = 0.1;
const LEVELS_TO_BE_SURE = 2;
const EXPLODED_RATIO = 10;

export const diverging: Rule = {
  code: 'diverging',
  judge(facts) {
    const loss = judgeableLoss(facts);
    if (typeof loss === 'string') return loss;
    const { label, history } = loss;
    const { levels, noise, levelPoints, first } = history;
    const values = levels.map(({ value }) => value);
    const best = smallest(values);
    const now = smallest(values.slice(-LEVELS_TO_BE_SURE));
    const wobble = (1.25 * noise) / Math.sqrt(levelPoints);
    const isHigh =
      now >= best * Math.max(LEAST_RATIO, Math.exp(LEAST_SIGMAS * wobble)) &&
      now - best >= LEAST_SHARE_OF_FIRST * first;
    if (!isHigh || facts.loss!.nonFinite.ongoing) return [];

    const leftAt = values.findLastIndex(
      (value) => value <= best * Math.exp(Math.min(Math.log(now / best) / 4, Math.max(0.02, 3 * wobble))),
    );
    const since = values.slice(leftAt + 1);
    if (isRecovering(since, best, wobble) || hasBeenThereBefore(values, leftAt, since.length, now)) return [];

    const step = onsetStep(levels, leftAt, history.jumps);
    const hasExploded = now >= EXPLODED_RATIO * best && now >= 2 * first;
    const evidence = `${label} has risen from ${formatNumber(best)} to ${formatNumber(values.at(-1)!)} since step ${formatCount(step)}`;
    const action = 'Lower the learning rate, and restart from before the rise.';
    return [{ severity: hasExploded ? 'critical' : 'warning', step, evidence, action, metric: label }];
  },
};

/** On its way down from a spike or from an epoch's start, or too soon after one to tell. */
function isRecovering(since: number[], best: number, wobble: number): boolean {
  const half = since.length >> 1;
  const [earlier, later] = [median(since.slice(0, half)), median(since.slice(-half))];
  const isClimbing = later > earlier * Math.exp(Math.max(0.02, 2 * wobble));
  if (isClimbing) return since.at(-1)! < Math.sqrt(best * largest(since));
  return (
    since.length < 3 * LEVELS_TO_BE_SURE ||
    since.at(-1)! - best < 0.85 * (largest(since) - best) * Math.exp(-3 * wobble)
  );
}

/** A sawtooth or a cyclic schedule rises from a low to this height, and comes down, again and again. */
function hasBeenThereBefore(values: number[], leftAt: number, length: number, now: number): boolean {
  let lowest = Infinity;
  let levelsUp = 0;
  for (const value of values.slice(0, leftAt)) {
    lowest = Math.min(lowest, value);
    if (value / lowest >= (now / values[leftAt]!) ** 0.7) levelsUp++;
  }
  return levelsUp >= Math.max(LEVELS_TO_BE_SURE, length / 4);
}

/** A leap pins the step down. A slow rise is known only to the nearest level. */
function onsetStep(levels: Level[], leftAt: number, jumps: { step: number }[]): number {
  const [from, to] = [levels[leftAt]!.firstStep, levels[leftAt + 2]?.firstStep ?? Infinity];
  return jumps.find(({ step }) => step >= from && step < to)?.step ?? levels[leftAt + 1]!.firstStep;
}
