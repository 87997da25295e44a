// Two series on the same steps, whatever their logging intervals.

import { mapSides, type Sides } from '../../model/comparison.ts';
import { Columns } from '../../store/columns.ts';
import { Points } from '../../store/points.ts';
import type { JobFacts } from '../job-facts.ts';
import { intervalOf } from '../metrics/metric.ts';
import { mean } from '../numbers/robust.ts';

/** On either side of a step. */
const MOST_NEIGHBOURS = 10;

export interface Pair extends Sides<number> {
  step: number;
}

export const OTHER_UNITS = 'one job counts epochs, and the other steps';

export const countAlike = ({ baseline, candidate }: Sides<JobFacts>): boolean =>
  baseline.stepUnit === candidate.stepUnit;

/** What to add to the baseline's epochs where one job counts them from 0 and the other from 1. */
function epochShift(jobs: Sides<JobFacts>): number {
  const { baseline, candidate } = mapSides(jobs, ({ stepUnit, axisPoints }) =>
    stepUnit === 'epoch' && axisPoints?.length ? axisPoints.stepAt(0) : Number.NaN,
  );
  return baseline + candidate === 1 && baseline * candidate === 0 ? candidate - baseline : 0;
}

function shifted(points: Points, by: number): Points {
  if (by === 0) return points;
  const [columns, moved] = [new Columns(), new Points()];
  for (let at = 0; at < points.length; at++)
    columns.append(points.stepAt(at) + by, points.wallAt(at), points.valueAt(at));
  moved.replace([{ columns, from: 0, to: columns.length }]);
  return moved;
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
export function align(jobs: Sides<JobFacts>, logged: Sides<Points>, mostPairs: number, isSmoothed: boolean): Alignment {
  const series = { ...logged, baseline: shifted(logged.baseline, epochShift(jobs)) };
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
