import { isAbove, type Stretch, stretchOf } from '../analysis/health/stretch.ts';
import type { Points } from '../analysis/metrics/metric.ts';
import { quantile } from '../analysis/numbers/robust.ts';
import { formatCount, formatNumber } from '../wording/quantities.ts';
import { judgeableLoss } from './loss-shape.ts';
import type { Found, Rule } from './rule.ts';

const COMPARED_POINTS = 10;
const HISTORY_POINTS = 30;
const LEAST_RATIO = 1.1;
const LEAST_SIGMAS = 5;
const LEAST_NOISES = 3;
/** A loss that has fallen to nearly nothing moves by large ratios for no reason. */
const LEAST_SHARE_OF_FIRST = 0.02;
const RECOVERED_RATIO = 1.05;
const MOST_RESTARTS = 8;

export const resumeJump: Rule = {
  code: 'resume_jump',
  judge(facts) {
    const loss = judgeableLoss(facts);
    if (typeof loss === 'string') return loss;
    const { points, restarts } = facts.loss!.metric.series;
    const now = stretchOf(points, points.length - COMPARED_POINTS, points.length);
    const found = restarts.slice(-MOST_RESTARTS).flatMap(({ index, step }): Found[] => {
      const jump = jumpAt(points, index, loss.history.first);
      if (!jump || !now) return [];
      const { before, after } = jump;
      const isStillUp = now.median > RECOVERED_RATIO * before.median;
      const jumped = `${loss.label} jumped from ${formatNumber(before.median)} to ${formatNumber(after.median)}`;
      return [
        {
          severity: isStillUp ? 'warning' : 'info',
          step,
          evidence: `${jumped} on resuming at step ${formatCount(step)}, and ${isStillUp ? `is still at ${formatNumber(now.median)}` : 'has come back'}`,
          action: "Check that the optimizer, the schedule and the data loader's position were restored.",
          metric: loss.label,
        },
      ];
    });
    const worst = found.findLast(({ severity }) => severity === 'warning') ?? found.at(-1);
    return worst ? [worst] : [];
  },
};

function jumpAt(points: Points, index: number, first: number): { before: Stretch; after: Stretch } | undefined {
  if (index < COMPARED_POINTS || index + COMPARED_POINTS > points.length) return undefined;
  const before = stretchOf(points, index - COMPARED_POINTS, index);
  const after = stretchOf(points, index, index + COMPARED_POINTS);
  const history = stretchOf(points, index - HISTORY_POINTS, index);
  if (!before || !after || !history) return undefined;
  const height = after.median - before.median;
  const isLarge = after.median >= LEAST_RATIO * before.median && height >= LEAST_SHARE_OF_FIRST * first;
  // A schedule's new cycle or a new epoch lifts the loss too, but seldom at the very point of the resume.
  const isAtOnce = quantile(after.values.slice(0, 2), 0) > before.values.at(-1)! + height / 3;
  const standsOut = isAbove(after, before, LEAST_SIGMAS) && height >= LEAST_NOISES * history.noise;
  const isNew = after.median > quantile(history.values, 0.75);
  return isLarge && isAtOnce && standsOut && isNew ? { before, after } : undefined;
}
