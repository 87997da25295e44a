import { lastAscentStart } from '../analysis/health/fresh-starts.ts';
import { stretchOf } from '../analysis/health/stretch.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import type { Points } from '../analysis/metrics/metric.ts';
import { largest, mean, noiseOf } from '../analysis/numbers/robust.ts';
import { clamp } from '../model/clamp.ts';
import { formatCount, formatNumber } from '../wording/quantities.ts';
import type { Rule } from './rule.ts';

const FEWEST_POINTS = 30;
const MOST_PARTS = 40;
const FEWEST_POINTS_PER_PART = 5;
const PARTS_TO_BE_SURE = 2;
const LEAST_SIGMAS = 6;
const LEAST_SHARE_OF_BEST = 0.5;
const LEAST_SHARE_OF_GAIN = 0.75;
/** Entropy, KL or length is named if it has changed by this factor. */
const NOTABLE_RATIO = 3;

export const rewardCollapse: Rule = {
  code: 'reward_collapse',
  judge(facts) {
    const reward = facts.signals.get('reward');
    if (!reward) return 'it takes a reward, with entropy, KL, clipping or length';
    const { points } = reward.series;
    const start = lastAscentStart(points);
    if (points.length - start < FEWEST_POINTS) return `it takes ${FEWEST_POINTS} points of the reward`;
    const fall = fallOf(points, start);
    if (!fall) return [];
    const { best, now, bestStep, step } = fall;
    const fallen = `${reward.label} has fallen from ${formatNumber(best)} to ${formatNumber(now)} since step ${formatCount(step)}`;
    return [
      {
        severity: 'warning',
        step,
        evidence: [fallen, ...changesSince(bestStep, facts)].join('; '),
        action:
          'Check the grader, then resume from before the fall with a lower learning rate or a stronger KL penalty.',
        metric: reward.label,
      },
    ];
  },
};

/** Means, since the median of a reward that is 0 or 1 hides any change. */
function fallOf(
  points: Points,
  start: number,
): { best: number; now: number; bestStep: number; step: number } | undefined {
  const count = clamp(Math.floor((points.length - start) / FEWEST_POINTS_PER_PART), 1, MOST_PARTS);
  const edge = (part: number): number => start + Math.floor((part * (points.length - start)) / count);
  const parts = Array.from({ length: count }, (_, part) => points.extent(edge(part), edge(part + 1)));
  const means = parts.map((part) => part.mean);
  if (!means.every(Number.isFinite)) return undefined;
  const held = means.slice(1).map((value, at) => Math.min(value, means[at]!));
  const [best, latest] = [largest(held), means.slice(-PARTS_TO_BE_SURE)];
  const bestAt = held.indexOf(best);
  const pointNoise = stretchOf(points, edge(bestAt) - 10, edge(bestAt + 2) + 10)!.noise;
  const error = Math.max(noiseOf(means), pointNoise / Math.sqrt(edge(1) - start));
  const [fall, gain] = [best - largest(latest), best - means[0]!];
  // A reward that can be negative has no natural zero, so only its gain gives a scale.
  const hasScale = parts.slice(0, bestAt + 2).every(({ low }) => low >= 0) || gain > LEAST_SIGMAS * error;
  const least = Math.max(LEAST_SIGMAS * error, LEAST_SHARE_OF_BEST * best, LEAST_SHARE_OF_GAIN * gain);
  if (!hasScale || fall <= least) return undefined;
  const lastHigh = means.findLastIndex((value) => value > best - fall / 3);
  return { best, now: mean(latest), bestStep: points.stepAt(edge(bestAt)), step: points.stepAt(edge(lastHigh + 1)) };
}

function changesSince(step: number, { signals }: RuleFacts): string[] {
  return (['kl', 'entropy', 'length'] as const).flatMap((signal) => {
    const metric = signals.get(signal);
    if (!metric) return [];
    const { points } = metric.series;
    const at = points.indexOfStep(step, lastAscentStart(points));
    const [then, now] = [at, points.length - 5].map((from) => stretchOf(points, from, from + 5)?.median);
    if (then === undefined || now === undefined || Math.min(then, now) <= 0) return [];
    const isNotable = Math.max(then / now, now / then) >= NOTABLE_RATIO;
    return isNotable ? [`${metric.label} went from ${formatNumber(then)} to ${formatNumber(now)}`] : [];
  });
}
