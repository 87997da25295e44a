// A chart's curves with their axes.
import { type ChartView, type Curve, columnOf, DOTS_PER_CELL, type Mark } from '../../model/chart.ts';
import { xTicks } from '../../wording/ticks.ts';
import { critical, curveStyle, faint, type Style, strong, warning } from '../text/style.ts';
import { padStart } from '../text/width.ts';
import type { ChartState } from '../view/state.ts';
import { brailleOf, DOTS_PER_ROW, drawSegments, type Segment } from './canvas.ts';
import { Cells } from './cells.ts';
import { LABEL_WIDTH, type Scale, scaleOf } from './scale.ts';
import { smoothed } from './smoothing.ts';

const NARROWEST_WITH_LABELS = 24;
const CELLS_PER_TICK = 10;
/** In a lower plot, the labels of the x axis stand in the axis itself. */
const FEWEST_ROWS_FOR_LABEL_ROW = 10;

const marginOf = (width: number): number => (width < NARROWEST_WITH_LABELS ? 0 : LABEL_WIDTH + 1);

export const columnsFor = (width: number): number => DOTS_PER_CELL * Math.max(1, width - marginOf(width));

/** Curves are told apart by a letter as well as by colour. */
export const curveLetter = (color: number): string => String.fromCharCode(97 + color);

export const MARK_SIGNS = { warmup: '░', restart: '◆', finding: '▲', nonFinite: '×' };

export function markStyle(mark: Mark): Style {
  if (mark.kind !== 'finding') return mark.kind === 'warmup' ? faint : strong;
  return mark.severity === 'critical' ? critical : warning;
}

/** Exactly `height` lines. Below three, the curves get them all. */
export function plotLines(chart: ChartView, state: ChartState, width: number, height: number): string[] {
  if (height < 1) return [];
  const margin = marginOf(width);
  const axisRows = height < 3 ? 0 : height < FEWEST_ROWS_FOR_LABEL_ROW ? 1 : 2;
  const cells = new Cells(Math.max(1, width - margin), height - axisRows);
  const scale = scaleOf(chart, state, cells.height);
  drawCurves(cells, chart, state, scale);

  const labels = new Map(scale.ticks.map(({ value, label }) => [Math.floor(scale.dotOf(value) / DOTS_PER_ROW), label]));
  const lines = Array.from({ length: cells.height }, (_, row) => {
    const label = labels.get(row);
    return (margin > 0 ? faint(`${padStart(label ?? '', LABEL_WIDTH)}${label ? '┤' : '│'}`) : '') + cells.line(row);
  });
  if (axisRows === 0) return lines;
  const axis = axisCells(chart, cells.width, axisRows);
  const below = axisRows > 1 ? [' '.repeat(margin) + axis.line(1)] : [];
  return [...lines, (margin > 0 ? faint(padStart('└', margin)) : '') + axis.line(0), ...below];
}

const cellOf = (x: number, chart: ChartView, width: number): number =>
  Math.floor(columnOf(x, chart, width * DOTS_PER_CELL) / DOTS_PER_CELL);

/** Just after a resize, the engine's columns may still be those for the old width. */
const dotOfColumn = (column: number, { low }: Curve, width: number): number =>
  Math.round((column * (width * DOTS_PER_CELL - 1)) / Math.max(1, low.length - 1));

const cellOfColumn = (column: number, curve: Curve, width: number): number =>
  Math.floor(dotOfColumn(column, curve, width) / DOTS_PER_CELL);

const filledColumns = ({ mean }: Curve): number[] => [...mean.keys()].filter((column) => !Number.isNaN(mean[column]));

function drawCurves(cells: Cells, chart: ChartView, { smoothing }: ChartState, scale: Scale): void {
  const { curves, cursor } = chart;
  const { width, height } = cells;
  const rowOf = (value: number): number => Math.floor(scale.dotOf(value) / DOTS_PER_ROW);
  // Curves that cross share a cell's dots, in the colour of the first, which is the selected one.
  const dotsSoFar = new Uint8Array(width * height);
  const draw = (curve: Curve, style: Style): void =>
    drawSegments(segmentsOf(curve, scale, width), width, height, (cell, dots) => {
      dotsSoFar[cell]! |= dots;
      cells.putAt(cell, brailleOf(dotsSoFar[cell]!), style);
    });

  for (let row = 0; cursor && row < height; row++) cells.put(cellOf(cursor.x, chart, width), row, '│', faint);
  for (const curve of curves.toReversed()) draw(curve, smoothing > 0 ? faint : curveStyle(curve.color));
  dotsSoFar.fill(0);
  for (const curve of smoothing > 0 ? curves.toReversed() : []) {
    const mean = smoothed(curve.mean, smoothing);
    draw({ ...curve, low: mean, high: mean, mean }, curveStyle(curve.color));
  }
  // A validation curve often lies inside the band of its training curve. Its few points show through in its colour.
  for (const curve of curves
    .slice(1)
    .filter((each) => 2 * filledColumns(each).length < filledColumns(curves[0]!).length))
    for (const column of filledColumns(curve))
      cells.restyle(cellOfColumn(column, curve, width), rowOf(curve.mean[column]!), curveStyle(curve.color));
  for (const curve of curves) {
    const last = curve.mean.findLastIndex((value) => !Number.isNaN(value));
    if (curves.length > 1 && last >= 0)
      cells.put(
        Math.min(width - 1, cellOfColumn(last, curve, width) + 1),
        rowOf(curve.mean[last]!),
        curveLetter(curve.color),
        curveStyle(curve.color),
      );
    const style = chart.mayDiverge ? curveStyle(curve.color) : warning;
    for (let column = 0; column < curve.low.length; column++) {
      if (curve.high[column]! > scale.ceiling) cells.put(cellOfColumn(column, curve, width), 0, '↑', style);
      if (curve.low[column]! < scale.floor) cells.put(cellOfColumn(column, curve, width), height - 1, '↓', style);
    }
  }
  const value = curves[0]?.reading?.value;
  if (cursor && value! >= scale.low && value! <= scale.high)
    cells.put(cellOf(cursor.x, chart, width), rowOf(value!), '●', strong);
}

/** Each column's whole range, joined to the one before by their nearest ends. A run of non-finite values is a gap. */
function segmentsOf(curve: Curve, { dotOf, ceiling }: Scale, width: number): Segment[] {
  const { low, high, nonFinite } = curve;
  const segments: Segment[] = [];
  let before: { x: number; top: number; bottom: number; isAbove: boolean } | undefined;
  for (let column = 0; column < low.length; column++) {
    if (Number.isNaN(low[column])) {
      if (nonFinite[column]) before = undefined;
      continue;
    }
    const [x, top, bottom] = [dotOfColumn(column, curve, width), dotOf(high[column]!), dotOf(low[column]!)];
    // Above the scale only the arrows are drawn, since a line along the edge would read as a value.
    const isAbove = low[column]! > ceiling;
    if (top < bottom || (!before && !isAbove)) segments.push([x, top, x, bottom]);
    if (before && !(before.isAbove && isAbove)) {
      const fromY = Math.max(before.top, Math.min(before.bottom, top));
      segments.push([before.x, fromY, x, Math.max(top, Math.min(bottom, fromY))]);
    }
    before = { x, top, bottom, isAbove };
  }
  return segments;
}

/** The axis with its marks, and its labels. With one row, a label that would cover a mark is left out. */
function axisCells(chart: ChartView, width: number, rows: number): Cells {
  const cells = new Cells(width, rows);
  for (let cell = 0; cell < width; cell++) cells.put(cell, 0, '─', faint);
  const signs = signsOn(chart, width);
  let freeFrom = 0;
  for (const { value, label } of xTicks(chart, Math.max(1, width / CELLS_PER_TICK))) {
    const cell = cellOf(value, chart, width);
    const start = Math.min(width - label.length, Math.max(0, cell - (label.length >> 1)));
    if (start < freeFrom || (rows === 1 && [...label].some((_, at) => signs.has(start + at)))) continue;
    cells.put(cell, 0, '┬', faint);
    for (const [at, char] of [...label].entries()) cells.put(start + at, rows - 1, char, faint);
    freeFrom = start + label.length + 1;
  }
  for (const [cell, [sign, style]] of signs) cells.put(cell, 0, sign, style);
  return cells;
}

/** By the cell of the axis. */
function signsOn(chart: ChartView, width: number): Map<number, [string, Style]> {
  const signs = new Map<number, [string, Style]>();
  for (const mark of chart.marks) {
    const [first, last] = [mark.x, mark.kind === 'warmup' ? mark.toX : mark.x].map((x) => cellOf(x, chart, width));
    for (let cell = Math.max(0, first!); cell <= Math.min(width - 1, last!); cell++)
      signs.set(cell, [MARK_SIGNS[mark.kind], markStyle(mark)]);
  }
  for (const curve of chart.curves) {
    for (let column = 0; column < curve.nonFinite.length; column++)
      if (curve.nonFinite[column]) signs.set(cellOfColumn(column, curve, width), [MARK_SIGNS.nonFinite, critical]);
  }
  return signs;
}
