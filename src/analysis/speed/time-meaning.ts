// Tells from its values what a vaguely named time is: a growing total, or the time of a step or of a logged interval.
import type { TimeName } from '../../conventions/times.ts';
import type { SeriesView } from '../../store/series.ts';
import { intervalOf } from '../metrics/metric.ts';
import { mean, median } from '../numbers/robust.ts';

const RECENT_POINTS = 200;
const FEWEST_POINTS = 4;
/** A total that starts again falls below this share of its last value. */
const RESET_SHARE = 0.6;
const MOST_STRAY_FALLS = 0.02;
/** Without a unit or a clock, a larger time of one step may well be in milliseconds. */
const LONGEST_BARE_STEP_SEC = 100;
const MOST_OF_CLOCK = 1.15;

export interface LoggedTime extends TimeName {
  series: SeriesView;
}

/** Another measure of the seconds per step. A step time is believed if it is at least `leastShare` of it. */
export interface Reference {
  stepSec: number;
  leastShare: number;
}

export interface TimeContext {
  reference?: Reference;
  countsEpochs: boolean;
  /** A data time or an MFU is logged with it, as in loops that time each batch. */
  isBesideBatchFigures: boolean;
}

/** A value times `unitSec` is seconds, and covers `steps` steps. */
export interface TimeScale {
  unitSec: number;
  steps: number;
}

const attemptStartOf = ({ restarts }: SeriesView): number => restarts.at(-1)?.index ?? 0;

function recentValues(series: SeriesView): number[] {
  const { points } = series;
  const from = Math.min(points.length, Math.max(attemptStartOf(series), points.length - RECENT_POINTS));
  const values: number[] = [];
  for (let at = from; at < points.length; at++) {
    // Every rank may print its own time for a step.
    if (at === from || points.stepAt(at) !== points.stepAt(at - 1)) values.push(points.valueAt(at));
  }
  return values.filter(Number.isFinite);
}

/** It rises all along, except where it starts again, as at each epoch. */
export function isGrowingTotal({ series, hint }: LoggedTime): boolean {
  if (hint !== 'total' && hint !== 'none') return false;
  const values = recentValues(series);
  const pairs = values.slice(1).map((value, at) => [values[at]!, value] as const);
  const rises = pairs.map(([before, value]) => value - before).filter((change) => change > 0);
  const falls = pairs.filter(([before, value]) => value < before);
  const resets = falls.filter(([before, value]) => value < RESET_SHARE * before).length;
  if (falls.length - resets > MOST_STRAY_FALLS * pairs.length || rises.length < Math.max(1, 1.8 * falls.length)) {
    return false;
  }
  if (hint === 'total' && rises.length >= 2 * FEWEST_POINTS) return true;
  // A step time can creep up for a while too, but not by much of its own size.
  const { points } = series;
  const start = attemptStartOf(series);
  const grownBy = (median(rises) * rises.length * (points.length - start)) / values.length;
  return rises.length >= (hint === 'total' ? 1 : FEWEST_POINTS - 1) && grownBy >= points.valueAt(start) / 2;
}

/** For a time that is no growing total. Undefined where the log does not show what it covers. */
export function levelOf(time: LoggedTime, context: TimeContext): TimeScale | undefined {
  const values = recentValues(time.series).filter((value) => value > 0);
  const interval = intervalOf(time.series.points);
  if (interval === undefined || values.length === 0) return undefined;
  if (context.reference) return levelByReference(time, values, interval, context.reference);

  const { hint, unitSec } = time;
  // Values that have never fallen may yet be a total that began long before the log did.
  const hasFallen = values.some((value, at) => at > 0 && value < values[at - 1]!);
  const isConstant = !Number.isInteger(values[0]) && values.every((value) => value === values[0]);
  const isVague = hint === 'none' || hint === 'total';
  if (isVague && (values.length < FEWEST_POINTS || !(hasFallen || isConstant))) return undefined;
  const usual = median(values);
  const steps = context.countsEpochs
    ? epochsCovered(time, usual, interval, context)
    : stepsCovered(time, usual, interval, context);
  if (steps === undefined) return undefined;
  const mayBeMs = unitSec === undefined && !context.countsEpochs && usual / steps > LONGEST_BARE_STEP_SEC;
  return mayBeMs ? undefined : { unitSec: unitSec ?? 1, steps };
}

function levelByReference(
  { unitSec }: LoggedTime,
  values: number[],
  interval: number,
  { stepSec, leastShare }: Reference,
): TimeScale | undefined {
  const readings = (unitSec === undefined ? [1, 1e-3] : [unitSec]).flatMap((unit) =>
    [1, interval].map((steps) => ({ unitSec: unit, steps })),
  );
  // The median is blind to pauses, and the mean suits steps that are short and long in turn.
  const usuals = [median(values), mean(values)];
  return readings.find((reading) =>
    usuals
      .map((usual) => (usual * reading.unitSec) / reading.steps / stepSec)
      .some((share) => share >= leastShare && share <= MOST_OF_CLOCK),
  );
}

function epochsCovered(
  { hint, unitSec }: LoggedTime,
  usual: number,
  interval: number,
  { isBesideBatchFigures }: TimeContext,
): number | undefined {
  if (hint === 'epoch') return 1;
  const mayBeOfBatch = hint.startsWith('step') || isBesideBatchFigures || (unitSec === undefined && usual < 1);
  return interval === 1 && !mayBeOfBatch ? 1 : undefined;
}

function stepsCovered(time: LoggedTime, usual: number, interval: number, context: TimeContext): number | undefined {
  const { hint, series } = time;
  if (hint === 'epoch') return interval > 1 ? interval : undefined;
  if (interval === 1 || hint === 'step average') return 1;
  const { points } = series;
  // The line of the very first step covers that step alone, and no first step is much faster than the rest.
  if (points.stepAt(0) <= 1 && points.valueAt(0) > 0 && points.valueAt(0) < usual / 2) return interval;
  if (hint === 'total') return undefined;
  // nanoGPT's `iter 10: loss 2.3, time 92.10ms`: the first step's line shows that one step takes about that long.
  if (time.unitSec !== undefined && usual * time.unitSec < 1 && points.stepAt(0) <= 1) return 1;
  return hint === 'step' || context.isBesideBatchFigures || isRunningMean(series, usual) ? 1 : undefined;
}

/** Whether the values are a mean over all steps so far. In one, the slow first step's excess falls as 1 / steps. */
function isRunningMean({ points }: SeriesView, usual: number): boolean {
  const excess = (at: number): number => (points.valueAt(at) - usual) * (points.stepAt(at) - points.stepAt(0) + 1);
  return excess(0) > usual && [1, 2, 3].every((at) => excess(at) > excess(0) / 2 && excess(at) < excess(0) * 2);
}
