// What recent steps were made of, for a job that logs the times of their parts as scalars.

import { isBareData } from '../../conventions/times.ts';
import { SPAN } from '../../model/span-names.ts';
import type { Points } from '../../store/points.ts';
import { intervalOf, type Metric, trainingMetric } from '../metrics/metric.ts';
import { median } from '../numbers/robust.ts';
import type { StepTimes } from '../speed/samples.ts';
import { guessUnitSec } from '../speed/step-times.ts';
import { PROFILED_STEPS, type StepProfile } from './step-profile.ts';

const SLOW_STEP_RATIO = 3;

const PART_OF_ROLE = [
  ['data_time', SPAN.dataLoading],
  ['forward_time', SPAN.forward],
  ['backward_time', SPAN.backward],
] as const;

/** Covers the steps after `afterStep`, up to `lastStep`. */
export function profileOfTags(
  metrics: readonly Metric[],
  {
    points,
    unitSec,
    metric,
    metricUnitSec = unitSec,
  }: Pick<StepTimes, 'points' | 'unitSec' | 'metric' | 'metricUnitSec'>,
  afterStep: number,
  lastStep: number,
): StepProfile | undefined {
  const end = points.indexOfStep(lastStep + 0.5);
  const first = Math.max(points.indexOfStep(afterStep + 0.5), end - PROFILED_STEPS);
  const timed = Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at).filter((at) =>
    Number.isFinite(points.valueAt(at)),
  );
  const indexes = withoutEpochStarts(points, timed);
  const steps = indexes.map((at) => points.stepAt(at));
  const parts = new Map<string, number[]>();
  for (const [role, name] of PART_OF_ROLE) {
    const part = trainingMetric(metrics, role);
    if (!part || steps.length === 0 || (isBareData(part.series.tag) && part.files !== metric?.files)) continue;
    const own = part.series.points;
    // A part without a unit has the unit of the step time beside it.
    const partUnitSec =
      (part.unitSec ?? (metric ? (metric.unitSec === undefined ? metricUnitSec : 1) : guessUnitSec(own))) *
      (unitSec / metricUnitSec);
    const values = steps.map((step) => own.valueAt(Math.min(own.length - 1, own.indexOfStep(step))) * partUnitSec);
    if (values.every(Number.isFinite)) parts.set(name, values);
  }
  return steps.length > 0 ? { steps, stepSec: indexes.map((at) => points.valueAt(at) * unitSec), parts } : undefined;
}

/**
 * A loop that prints every 50th batch always prints an epoch's first, which waits for the loader to start. As a sample,
 * that one step would count for 50. It is known by being slow, and either off the schedule or exactly an epoch apart.
 */
function withoutEpochStarts(points: Points, indexes: number[]): number[] {
  const interval = intervalOf(points) ?? 1;
  if (interval <= 1 || indexes.length === 0) return indexes;
  const usualSec = median(indexes.map((at) => points.valueAt(at)));
  const slow = indexes.filter((at) => points.valueAt(at) > SLOW_STEP_RATIO * usualSec);
  const distances = slow.slice(1).map((at, before) => points.stepAt(at) - points.stepAt(slow[before]!));
  const isPeriodic = distances.length > 1 && new Set(distances).size === 1;
  const starts = slow.filter((at) => isPeriodic || (at > 0 && points.stepAt(at) - points.stepAt(at - 1) < interval));
  return indexes.filter((at) => !starts.includes(at));
}
