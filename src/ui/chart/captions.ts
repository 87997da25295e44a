// The words around a chart.

import type { ChartUnit, ChartView, Curve, Mark } from '../../model/chart.ts';
import { STAT_NAMES } from '../../model/stats.ts';
import { formatCount, plural } from '../../wording/quantities.ts';
import { elapsed, formatIn } from '../../wording/ticks.ts';
import { critical, curveStyle, faint, SEPARATOR, strong } from '../text/style.ts';
import { cutMiddle, joinFitting, safe, widthOf } from '../text/width.ts';
import type { ChartState } from '../view/state.ts';
import { estimateMark } from '../widgets/stat-columns.ts';
import { curveLetter, MARK_SIGNS, markStyle } from './plot.ts';

const SHORTEST_LABEL = 8;

/** A value in full. One logged as a 32-bit float gets the fewest digits that identify it: 0.1, not 0.10000000149. */
export function exactly(value: number, unit: ChartUnit): string {
  if (!Number.isFinite(value) || unit === 'bytes') return formatIn(unit, value);
  if (unit !== 'number') return `${Number(value.toPrecision(7))} ${unit === 'seconds' ? 's' : unit}`;
  const shortest = [6, 7, 8, 9]
    .map((digits) => Number(value.toPrecision(digits)))
    .find((each) => Math.fround(each) === value);
  const shown = Number.isInteger(value) && Math.abs(value) < 1e7 ? value : (shortest ?? value);
  return Math.abs(shown) < 1e-3 && shown !== 0 ? shown.toExponential() : String(shown);
}

/** Each curve's name and its value, at the cursor if there is one. */
export function legendParts({ curves, unit, cursor }: ChartView, width: number): string[] {
  const valueIn = ({ reading }: Curve): string => {
    if (!reading) return '';
    const text = cursor && !reading.isRough ? exactly(reading.value, unit) : formatIn(unit, reading.value);
    const isElsewhere = cursor && reading.step !== curves[0]!.reading?.step && reading.step !== undefined;
    const style = Number.isFinite(reading.value) ? strong : critical;
    return style((reading.isRough ? '≈' : '') + text) + (isElsewhere ? faint(` at ${formatCount(reading.step!)}`) : '');
  };
  return curves.map((curve) => {
    const letter = curves.length > 1 ? `${curveStyle(curve.color)(`${curveLetter(curve.color)}─`)} ` : '';
    const value = valueIn(curve);
    const room = Math.max(
      SHORTEST_LABEL,
      Math.floor(width / (cursor || curves.length <= 2 ? 1 : 2)) - widthOf(letter + value) - 2,
    );
    return `${letter}${curveStyle(curve.color)(cutMiddle(safe(curve.label), room))} ${value}`;
  });
}

export function modeWords({ axis: kind, stepUnit }: ChartView, state: ChartState): string[] {
  const axis = (kind === 'step' && stepUnit) || kind;
  const lacksTimes = state.axis === 'time' && axis !== 'time';
  return [
    lacksTimes ? `by ${axis}: the log has no times` : `by ${axis}`,
    ...(state.isLog ? ['log scale'] : []),
    ...(state.smoothing > 0 ? [`smoothing ${state.smoothing}`] : []),
  ];
}

export function cursorWords({ curves, cursor, axis, stepUnit }: ChartView): string[] {
  const { step, wallSec } = curves[0]?.reading ?? {};
  const date = wallSec === undefined ? undefined : new Date(wallSec * 1000);
  return [
    step !== undefined
      ? `${stepUnit ?? 'step'} ${strong(formatCount(step))}`
      : axis === 'count' && `number ${strong(formatCount(cursor!.x))}`,
    axis === 'time' && elapsed(cursor!.x),
    date && faint(`${date.toDateString().slice(4, 10)} ${date.toTimeString().slice(0, 8)}`),
  ].filter((words) => typeof words === 'string');
}

export function statisticsLine({ summary, unit }: ChartView, width: number): string {
  if (!summary) return '';
  const { stats, count, nonFinite } = summary;
  const figures = STAT_NAMES.map(
    (name) => stats && `${faint(name)} ${estimateMark(name, summary)}${formatIn(unit, stats[name])}`,
  );
  const bad =
    nonFinite > 0 &&
    critical(`${MARK_SIGNS.nonFinite} ${summary.isRough ? 'some' : formatCount(nonFinite)} non-finite`);
  return joinFitting([plural(count, 'point'), bad, ...figures], '  ', width);
}

function markWords(mark: Mark): string {
  const words =
    mark.kind === 'warmup'
      ? 'warmup'
      : `${mark.kind === 'finding' ? mark.code : 'restart'} at ${formatCount(mark.step)}`;
  return `${markStyle(mark)(MARK_SIGNS[mark.kind])} ${words}`;
}

/** Describes the marks that are in view, findings first. */
export function marksLine({ marks, fromX, toX }: ChartView, width: number): string {
  const inView = marks.filter((mark) => mark.x <= toX && (mark.kind === 'warmup' ? mark.toX : mark.x) >= fromX);
  return joinFitting(inView.toReversed().map(markWords), SEPARATOR, width);
}
