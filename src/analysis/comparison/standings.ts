// What to rank a sweep's jobs by, and how each did.

import { directionOf } from '../../conventions/direction.ts';
import { spellOut } from '../../conventions/words.ts';
import type { Direction, RankedMetric, Ranking, Standing } from '../../model/sweep.ts';
import type { Points } from '../../store/points.ts';
import { groupBy } from '../group-by.ts';
import type { JobFacts } from '../job-facts.ts';
import { countsEpochs, type Metric } from '../metrics/metric.ts';

const SMOOTHED_SHARE = 0.05;
const FEWEST_SMOOTHED = 5;
const MOST_OF_A_KIND = 4;

/** A metric that a job could be ranked by. */
export interface Contender extends RankedMetric, Standing {
  /** The same for `val_loss` and `eval/loss`. */
  key: string;
  /** A sweep is ranked by the lowest tier that any of its jobs has. */
  tier: number;
}

export function contendersOf({ metrics, loss, hasMovingTarget }: JobFacts, { by, best }: Ranking): Contender[] {
  const logged = (isWanted: (metric: Metric, words: string) => boolean): Metric[] =>
    metrics.filter((each) => isWanted(each, spellOut(each.label)) && each.series.points.length > 0);
  const isHeldOut = ({ role, isEvaluation, isSecondary }: Metric): boolean =>
    role === 'loss' && isEvaluation && !isSecondary;
  const tiers =
    by === undefined
      ? [
          // In reinforcement learning a lower loss is no better.
          logged(({ role }, words) => hasMovingTarget && role === 'score' && isMeanReward(words)),
          logged((each, words) => isHeldOut(each) && !/\btest/.test(words)),
          logged((each) => each === loss?.metric),
          logged(isHeldOut),
        ]
      : [[...logged(({ label }) => label === by), ...logged(({ series }) => series.tag === by)].slice(0, 1)];
  return tiers.flatMap((members, tier) =>
    members.slice(0, MOST_OF_A_KIND).map((metric) => {
      const known = best ?? (metric.role === 'loss' ? 'lowest' : directionOf(metric.label));
      const direction = known ?? 'lowest';
      const isSmoothed = !metric.isEvaluation && !countsEpochs(metric) && !/\bepoch\b/.test(spellOut(metric.label));
      return {
        label: by ?? metric.label,
        key: by ?? keyOf(metric.label),
        tier,
        direction,
        isDirectionGuessed: known === undefined,
        isSmoothed,
        ...(isSmoothed ? smoothedStanding : exactStanding)(metric.series.points, direction),
        ...(metric.isInOtherUnit && { bestStep: undefined }),
      };
    }),
  );
}

const isMeanReward = (words: string): boolean =>
  /\b(rew|rewards?|return)( mean)?$/.test(words) && !/\b(std|min|max)\b/.test(words);

const keyOf = (label: string): string =>
  spellOut(label)
    .split(' ')
    .filter((word) => !/^(val|valid|validation|eval|train|training|step)$/.test(word))
    .sort()
    .join(' ');

function exactStanding(points: Points, direction: Direction): Standing {
  const { lowAt, highAt, finite } = points.extent(0, points.length);
  const at = direction === 'lowest' ? lowAt : highAt;
  const last = points.valueAt(points.length - 1);
  return finite > 0 ? { best: points.valueAt(at), bestStep: points.stepAt(at), last } : { last };
}

/** Over windows that overlap by half, counted from the end. A window's step is its last. */
function smoothedStanding(points: Points, direction: Direction): Standing {
  const { length } = points;
  const size = Math.min(length, Math.max(FEWEST_SMOOTHED, Math.round(SMOOTHED_SHARE * length)));
  const newest = points.valueAt(length - 1);
  const standing: Standing = { last: Number.isFinite(newest) ? points.extent(length - size, length).mean : newest };
  for (let end = length; end >= size; end -= Math.ceil(size / 2)) {
    const { mean, finite } = points.extent(end - size, end);
    const isBetter = standing.best === undefined || sortValue(mean, direction)! < sortValue(standing.best, direction)!;
    if (finite > size / 2 && isBetter) Object.assign(standing, { best: mean, bestStep: points.stepAt(end - 1) });
  }
  return standing;
}

/** Lower is better. */
export const sortValue = (value: number | undefined, direction: Direction | undefined): number | undefined =>
  value === undefined || !Number.isFinite(value) ? undefined : direction === 'highest' ? -value : value;

/** Of the first tier that any job has, the metric that most jobs log. */
export function chooseRanked(jobs: readonly (readonly Contender[])[]): Contender | undefined {
  const alike = groupBy(jobs.flat(), ({ tier, key }) => `${tier} ${key}`);
  return [...alike.values()].sort((a, b) => a[0]!.tier - b[0]!.tier || b.length - a.length)[0]?.[0];
}

export function standingBy(ranked: Contender | undefined, own: readonly Contender[] = []): Standing {
  const alike = own.filter(({ key, tier }) => key === ranked?.key && tier === ranked.tier);
  const { best, bestStep, last } = alike.find(({ label }) => label === ranked?.label) ?? alike[0] ?? {};
  return { best, bestStep, last };
}
