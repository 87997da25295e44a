import type { StepTimeOrigin } from '../../model/verdict.ts';
import type { Points } from '../../store/points.ts';
import type { Metric } from '../metrics/metric.ts';
import { median } from '../numbers/robust.ts';
import { Scratch } from '../numbers/scratch.ts';

export interface StepTimes {
  origin: StepTimeOrigin;
  /** A value times `unitSec` is the seconds a step took, or the mean of the steps since the point before. */
  points: Points;
  unitSec: number;
  /** Where each attempt after the first begins. */
  attemptStarts: readonly number[];
  /** The tag it is read from, when that is a step time itself. */
  metric?: Metric;
  /** Seconds per unit of that tag, whose values may each cover several steps. */
  metricUnitSec?: number;
  /** A progress bar's rate, which is a moving average and so stays slow long after a pause. */
  isSmoothed?: boolean;
}

/** One measurement of speed. */
export interface Sample {
  /** Of its point among the step times. */
  index: number;
  /** The last step it covers. */
  step: number;
  steps: number;
  /** When it was logged, or NaN. */
  wallSec: number;
  /** Per step. */
  sec: number;
}

/** Samples as columns, for the pass over a whole run, where an object for each would cost more than reading the log. */
export type SampleColumns = Readonly<Record<keyof Sample, Float64Array>>;

export const sampleAt = ({ index, step, steps, wallSec, sec }: SampleColumns, at: number): Sample => ({
  index: index[at]!,
  step: step[at]!,
  steps: steps[at]!,
  wallSec: wallSec[at]!,
  sec: sec[at]!,
});

const scratch = new Scratch();

/**
 * The usable samples among the points `from` to `to` of the attempt that starts at the index `attemptStart`.
 * `startStep` is the step before that attempt's first, if it is known. The result is valid until the next call.
 */
export function readSampleColumns(
  times: StepTimes,
  attemptStart: number,
  from: number,
  to: number,
  startStep?: number,
): SampleColumns {
  const { points } = times;
  const most = Math.max(0, to - from);
  const all = scratch.of(5 * most);
  const columnsOf = (length: number): SampleColumns => {
    const column = (nth: number): Float64Array => all.subarray(nth * most, nth * most + length);
    return { index: column(0), step: column(1), steps: column(2), wallSec: column(3), sec: column(4) };
  };
  const samples = columnsOf(most);
  if (most === 0) return samples;
  let filled = 0;
  points.scan(from, to, ({ steps, walls, values }, start, end) => {
    samples.step.set(steps.subarray(start, end), filled);
    samples.wallSec.set(walls.subarray(start, end), filled);
    samples.sec.set(values.subarray(start, end), filled);
    filled += end - start;
  });
  const count = keepUsable(samples, times, from, stepBefore(points, attemptStart, from, startStep));
  return count === most ? samples : columnsOf(count);
}

/** Points without a step count from 1. */
const stepOrCount = (step: number, index: number): number => (Number.isNaN(step) ? index + 1 : step);

/** An attempt's first point is taken to cover as many steps as its second, but none from before the attempt began. */
function stepBefore(points: Points, attemptStart: number, index: number, startStep = -Infinity): number {
  const stepAt = (at: number): number => stepOrCount(points.stepAt(at), at);
  if (index > attemptStart) return stepAt(index - 1);
  const step = stepAt(index);
  const covered = step === 1 || index + 1 === points.length ? 1 : Math.min(stepAt(index + 1) - step, step + 1);
  return Math.max(step - covered, Math.min(startStep, step - 1));
}

/** Turns copies of the points from `from` on into samples, in place. Returns how many there are. */
function keepUsable(samples: SampleColumns, { unitSec, origin }: StepTimes, from: number, lastStep: number): number {
  const { index, step, steps, wallSec, sec } = samples;
  const isOneStep = origin === 'spans';
  let [before, count] = [lastStep, 0];
  for (let at = 0; at < sec.length; at++) {
    const ownStep = stepOrCount(step[at]!, from + at);
    const gap = ownStep - before;
    before = ownStep;
    const ownSec = sec[at]! * unitSec;
    if (!Number.isFinite(ownSec) || ownSec <= 0) continue;
    index[count] = from + at;
    step[count] = ownStep;
    steps[count] = isOneStep || gap < 1 ? 1 : gap;
    wallSec[count] = wallSec[at]!;
    sec[count++] = ownSec;
  }
  return count;
}

export function readSamples(
  times: StepTimes,
  attemptStart: number,
  from: number,
  to: number,
  startStep?: number,
): Sample[] {
  const columns = readSampleColumns(times, attemptStart, from, to, startStep);
  const samples: Sample[] = [];
  for (let at = 0; at < columns.sec.length; at++) samples.push(sampleAt(columns, at));
  return samples;
}

export const logsOf = (samples: readonly Sample[]): number[] => samples.map(({ sec }) => Math.log(sec));

export const stepsIn = (samples: readonly Sample[]): number => samples.reduce((total, { steps }) => total + steps, 0);

export const secondsIn = (samples: readonly Sample[]): number =>
  samples.reduce((total, { sec, steps }) => total + sec * steps, 0);

export const medianSecOf = (samples: readonly Sample[]): number => median(samples.map(({ sec }) => sec));
