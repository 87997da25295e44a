// Where a value lies on a chart's vertical axis.

import { type ChartView, type Curve, roundUpNicely } from '../../model/chart.ts';
import { clamp } from '../../model/clamp.ts';
import { linearTicks, logTicks, type Tick } from '../../wording/ticks.ts';
import type { ChartState } from '../view/state.ts';
import { steadyRange } from '../widgets/sparkline.ts';
import { DOTS_PER_ROW } from './canvas.ts';

export const LABEL_WIDTH = 8;
const ROWS_PER_TICK = 2.5;
/** The ends are rounded outwards by about this share, so that new points seldom move the whole curve. */
const ROUNDING_SHARE = 0.05;
/** Differences below this share are rounding errors. */
const FLAT_SHARE = 1e-6;
/** A duration is the difference of two dates, and so has far fewer good digits. */
const FLAT_SHARE_OF_TIME = 1e-4;
/** Labels can tell apart the ends of a range of this share, in any unit. */
const LABELLED_SHARE = 0.02;
/** A loss that climbs this many times the best job's range above it has diverged. */
const DIVERGED_RANGES = 3;

export interface Scale {
  low: number;
  high: number;
  /** Values beyond these are off the scale by more than a rounding error. */
  floor: number;
  ceiling: number;
  /** From the top. A value off the scale is put on its edge. */
  dotOf(value: number): number;
  ticks: Tick[];
}

export function scaleOf(
  { curves, unit, mayDiverge, cursor }: ChartView,
  { isLog, scalesToOutliers }: ChartState,
  rows: number,
): Scale {
  // Values are divided by four, so that the difference of two finite values cannot overflow.
  const placeOf = (value: number): number => (isLog ? Math.log10(value) : value / 4);
  const valueAt = (place: number): number =>
    clamp(isLog ? 10 ** place : place * 4, -Number.MAX_VALUE, Number.MAX_VALUE);
  const ranges = (mayDiverge && !scalesToOutliers && !isLog ? withoutDiverged(curves) : curves).flatMap((curve) => {
    const [low, high] = [curve.low.map(placeOf), curve.high.map(placeOf)];
    if (!scalesToOutliers && low.some(Number.isFinite)) return steadyRange({ low, high });
    return [...low, ...high].filter(Number.isFinite);
  });
  // A label is never cut short, since it would then read as another number.
  const ticksIn = ([from, to]: [number, number]): Tick[] =>
    (isLog ? logTicks : linearTicks)(valueAt(from), valueAt(to), Math.max(1, rows / ROWS_PER_TICK), unit).filter(
      ({ label }) => label.length <= LABEL_WIDTH,
    );
  const rangeWith = (flatShare: number): [number, number] =>
    unit === '%' && !isLog ? [0, placeOf(100)] : padded(ranges.length > 0 ? ranges : [0], isLog, flatShare);
  const tight = rangeWith(unit === 'seconds' ? FLAT_SHARE_OF_TIME : FLAT_SHARE);
  // A change too small to label would look like a steep climb. Only an open chart shows it, since its cursor reads every digit.
  const [bottom, top] = cursor || ticksIn(tight).length > 0 ? tight : rangeWith(LABELLED_SHARE);
  const lastDot = rows * DOTS_PER_ROW - 1;
  const [low, high] = [valueAt(bottom), valueAt(top)];
  const slack = (high / 2 - low / 2) * FLAT_SHARE;
  return {
    low,
    high,
    floor: low - slack,
    ceiling: high + slack,
    dotOf: (value) => Math.round(lastDot * (1 - clamp((placeOf(value) - bottom) / (top - bottom) || 0, 0, 1))),
    ticks: ticksIn([bottom, top]),
  };
}

/** Leaves out the losses that rose, to far above the curve that stays lowest. One that merely starts high is kept. */
function withoutDiverged(curves: Curve[]): Curve[] {
  const measured = curves.flatMap((curve) => {
    const means = curve.mean.filter(Number.isFinite);
    const [low, high] = steadyRange(curve);
    return means.length === 0 ? [] : { curve, low, high, hasRisen: high > 2 * means[0]! || means.at(-1)! > means[0]! };
  });
  const [calmest] = measured.toSorted((a, b) => a.high - b.high);
  if (!calmest) return curves;
  const ceiling = Math.max(calmest.high, ...measured.filter(({ hasRisen }) => !hasRisen).map(({ high }) => high));
  const reach = DIVERGED_RANGES * Math.max(ceiling - calmest.low, Math.abs(ceiling) / 2);
  return measured.filter(({ high }) => high <= ceiling + reach).map(({ curve }) => curve);
}

function padded(places: number[], isLog: boolean, flatShare: number): [number, number] {
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const size = isLog ? 1 : Math.max(Math.abs(least), Math.abs(most));
  const margin = most - least > Math.max(flatShare * size, 1e-300) ? 0 : size > 1e-300 ? size / 10 : 0.25;
  const unit = roundUpNicely(4 * ROUNDING_SHARE * (most - least + 2 * margin)) / 4;
  return [Math.floor((least - margin) / unit) * unit, Math.ceil((most + margin) / unit) * unit];
}
