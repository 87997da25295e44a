// Turns series into a chart: its range, its columns, its cursor and its statistics.
import { largest, smallest } from '../../analysis/numbers/robust.ts';
import {
  type ChartCursor,
  type ChartRequest,
  type ChartUnit,
  type ChartView,
  type Curve,
  columnOf,
  DOTS_PER_CELL,
  type Mark,
  roundUpNicely,
} from '../../model/chart.ts';
import { clamp } from '../../model/clamp.ts';
import type { Summary } from '../../model/stats.ts';
import type { Points } from '../../store/points.ts';
import type { StatsCache } from '../../store/stats-cache.ts';
import { sampleOf, scaled, summarize, summarizePoints } from '../../store/summarize.ts';
import { type ChartSeries, type Cut, Plotted } from './plotted.ts';

const FEWEST_POINTS_IN_VIEW = 6;
/** A growing axis is lengthened in jumps, so that the curve stands still and few cells are repainted. */
const GROWTH_SHARE = 0.08;
/** More points in view than this are sampled for their spread and percentiles. */
const MOST_EXACT_POINTS = 2_000_000;
const SAMPLED_POINTS = 30_000;

export interface Subject extends Pick<ChartView, 'stepUnit' | 'mayDiverge'> {
  title: string;
  /** The first is the selected one. */
  lines: ChartSeries[];
  unit: ChartUnit;
  /** The axes that make sense for it, the best first. */
  axes: ChartView['axis'][];
  isGrowing: boolean;
  /** A growing axis of steps stops here. */
  totalSteps?: number;
  marksOn(axis: ChartView['axis']): Mark[];
}

export function chartOf(
  subject: Subject,
  request: ChartRequest,
  statsCache: StatsCache,
): Omit<ChartView, 'isSelected'> | undefined {
  const hasTimes = ({ points, originSec }: ChartSeries): boolean =>
    Number.isFinite(points.wallAt(points.length - 1) - originSec);
  const filled = subject.lines.filter(({ points }) => points.length > 0);
  if (filled[0] !== subject.lines[0]) return undefined;
  const axis =
    request.axis === 'time' && subject.axes.includes('time') && hasTimes(filled[0]!) ? 'time' : subject.axes[0]!;
  const lines = filled.filter((line) => axis !== 'time' || hasTimes(line));
  const plotted = lines.map((line) => new Plotted(line, axis));
  const main = plotted[0]!;

  const firstX = smallest(plotted.map((each) => each.xAt(0)));
  const lastX = Math.max(firstX, largest(plotted.map((each) => each.xAt(each.points.length - 1))));
  const endX = !subject.isGrowing ? lastX : axis === 'step' ? (subject.totalSteps ?? Infinity) : Infinity;
  const range = rangeOf(firstX, lastX, request.zoom, endX);
  const cuts = plotted.map((each) => each.cut(range, request.columns));
  const cursor = request.cursor && cursorOn(main, cuts[0]!, range, request);
  const { bounds } = cuts[0]!;
  return {
    title: subject.title,
    unit: subject.unit,
    axis,
    stepUnit: subject.stepUnit,
    mayDiverge: subject.mayDiverge,
    ...range,
    firstX,
    lastX,
    leastSpan: (FEWEST_POINTS_IN_VIEW * (main.xAt(main.points.length - 1) - main.xAt(0))) / main.points.length,
    curves: plotted.map((each, at) => curveOf(each, cuts[at]!, cursor)),
    marks: subject.marksOn(axis).filter(({ x }) => Number.isFinite(x)),
    cursor,
    summary: cursor && scaled(summaryOf(main.points, bounds[0]!, bounds.at(-1)!, statsCache), main.line.scale),
  };
}

/** `endX` is as far as the curves can still grow. */
function rangeOf(
  firstX: number,
  lastX: number,
  zoom: ChartRequest['zoom'],
  endX: number,
): { fromX: number; toX: number } {
  if (zoom && zoom.span < lastX - firstX) {
    const toX = clamp(zoom.endX ?? lastX, firstX + zoom.span, lastX);
    return { fromX: toX - zoom.span, toX };
  }
  const jump = endX > lastX && lastX > firstX ? roundUpNicely(GROWTH_SHARE * (lastX - firstX)) : 0;
  return { fromX: firstX, toX: jump > 0 ? Math.min(endX, Math.ceil(lastX / jump) * jump) : lastX };
}

function curveOf(plotted: Plotted, { extents }: Cut, cursor?: ChartCursor): Curve {
  const { label, color, scale } = plotted.line;
  const column = (name: 'low' | 'high' | 'mean'): Float64Array => {
    const values = new Float64Array(extents.length);
    for (const [at, extent] of extents.entries()) values[at] = extent.finite > 0 ? extent[name] * scale : Number.NaN;
    return values;
  };
  return {
    label,
    color,
    low: column('low'),
    high: column('high'),
    mean: column('mean'),
    nonFinite: Uint8Array.from(extents, ({ nonFiniteAt }) => Number(nonFiniteAt >= 0)),
    reading: plotted.readingAt(cursor ? plotted.nearest(cursor.x) : plotted.points.length - 1),
  };
}

function cursorOn(
  main: Plotted,
  { bounds }: Cut,
  range: Pick<ChartView, 'fromX' | 'toX'>,
  { cursor, columns }: ChartRequest,
): ChartCursor {
  const { points } = main;
  const [from, to] = [bounds[0]!, bounds.at(-1)!];
  const wanted = cursor?.x === undefined ? to - 1 : main.nearest(cursor.x);
  const index = clamp(from < to ? clamp(wanted, from, to - 1) : wanted, 0, points.length - 1);
  const cellAround = (at: number): [from: number, to: number] => {
    const first = DOTS_PER_CELL * Math.floor(columnOf(main.xAt(at), range, columns) / DOTS_PER_CELL);
    const [start = at, end = at + 1] = at >= from && at < to ? [bounds[first], bounds[first + DOTS_PER_CELL]] : [];
    return [Math.min(start, at), Math.max(end, at + 1)];
  };
  const xNear = (at: number): number =>
    main.xAt(at < 0 || at >= points.length ? index : main.outstanding(...cellAround(at)));
  const [start, end] = cellAround(index);
  const { highAt, lowAt } = points.extent(from, to);
  const [highX, lowX] = [highAt, lowAt].map((at) => main.xAt(at < 0 ? index : at)) as [number, number];
  return { x: main.xAt(index), leftX: xNear(start - 1), rightX: xNear(end), highX, lowX };
}

function summaryOf(points: Points, from: number, to: number, statsCache: StatsCache): Summary {
  if (from === 0 && to === points.length) return statsCache.of(points, 'all').summary;
  if (to - from <= MOST_EXACT_POINTS && !points.isCondensed(from, to)) return summarizePoints(points, from, to);
  const { low, high, mean, finite } = points.extent(from, to);
  const { stats } = summarize(sampleOf(points, from, to, Math.min(to - from, SAMPLED_POINTS)));
  return {
    count: to - from,
    nonFinite: to - from - finite,
    stats: stats && { ...stats, min: low, max: high, mean },
    approximate: true,
    isRough: true,
  };
}
