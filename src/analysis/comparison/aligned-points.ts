// Two series on the same steps, whatever their logging intervals.
import { mapSides, type Sides } from '../../model/comparison.ts';
import type { Points } from '../../store/points.ts';
import { intervalOf } from '../metrics/metric.ts';
import { mean } from '../numbers/robust.ts';

/** On either side of a step. */
const MOST_NEIGHBOURS = 10;

export interface Pair extends Sides<number> {
  step: number;
}

interface Alignment {
  /** The latest, oldest first. */
  pairs: Pair[];
  /** Of the whole overlap. */
  count: number;
  /** How many steps apart the two values of a pair may really be. */
  slackSteps: number;
}

/**
 * At the steps of the series that is logged less often. With `isSmoothed` the other is averaged around each, evenly on
 * both sides so that a falling loss is not biased.
 */
export function align(series: Sides<Points>, mostPairs: number, isSmoothed: boolean): Alignment {
  const intervals = mapSides(series, (points) => intervalOf(points) ?? Infinity);
  const lastSteps = mapSides(series, (points) => points.stepAt(points.length - 1));
  const isBaselineCoarse =
    intervals.baseline === intervals.candidate
      ? lastSteps.baseline <= lastSteps.candidate
      : intervals.baseline > intervals.candidate;
  const [coarseSide, fineSide] = isBaselineCoarse
    ? (['baseline', 'candidate'] as const)
    : (['candidate', 'baseline'] as const);
  const [coarse, fine, fineInterval] = [series[coarseSide], series[fineSide], intervals[fineSide]];
  const [firstStep, lastStep] = [fine.stepAt(0), lastSteps[fineSide]];
  const [start, end] = [coarse.indexOfStep(firstStep), coarse.indexOfStep(lastStep + 0.5)];
  // Some writers log the value at a step, and others the mean since they last logged, which lags by half of that.
  const extraSteps = isSmoothed && intervals[coarseSide] < Infinity ? intervals[coarseSide] - fineInterval : 0;

  const pairs: Pair[] = [];
  let isInterpolated = false;
  for (let at = Math.max(start, end - mostPairs); at < end; at++) {
    const step = coarse.stepAt(at);
    if (!(step >= firstStep && step <= lastStep)) continue;
    const reach = Math.min(extraSteps / 2, step - firstStep, lastStep - step);
    const neighbours = Math.min(MOST_NEIGHBOURS, Math.floor(reach / fineInterval));
    const [own, other] = [coarse.valueAt(at), meanAround(fine, step, neighbours, fineInterval)];
    isInterpolated ||= fine.stepAt(fine.indexOfStep(step)) !== step;
    pairs.push(
      isBaselineCoarse ? { step, baseline: own, candidate: other } : { step, baseline: other, candidate: own },
    );
  }
  // One step more, since some count from 0 and some from 1.
  return { pairs, count: end - start, slackSteps: extraSteps / 2 + (isInterpolated ? fineInterval / 2 : 0) + 1 };
}

function meanAround(points: Points, step: number, neighbours: number, interval: number): number {
  const middle = interpolate(points, step);
  if (!(neighbours > 0 && Number.isFinite(middle))) return middle;
  const values = Array.from({ length: 2 * neighbours + 1 }, (_, at) =>
    interpolate(points, step + (at - neighbours) * interval),
  );
  return mean(values.filter(Number.isFinite));
}

function interpolate(points: Points, step: number): number {
  const after = Math.min(points.length - 1, points.indexOfStep(step));
  if (after === 0 || points.stepAt(after) <= step) return points.valueAt(after);
  const share = (step - points.stepAt(after - 1)) / (points.stepAt(after) - points.stepAt(after - 1));
  return points.valueAt(after - 1) + share * (points.valueAt(after) - points.valueAt(after - 1));
}
