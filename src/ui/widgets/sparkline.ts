// One row of blocks that keeps spikes, does not let an outlier flatten the rest, and never draws NaN as a value.
import { clamp } from '../../model/clamp.ts';
import type { SparklineBuckets } from '../../model/stats.ts';
import { accent, critical, type Style, warning } from '../text/style.ts';

const BLOCKS = '▁▂▃▄▅▆▇█';
const FLAT = '▄';
const NON_FINITE = '×';
const ABOVE = '↑';
const BELOW = '↓';
const FINDING = '▲';
/**
 * A value further outside the usual range than this many times its size is marked as clipped, and does not set the
 * scale.
 */
const CLIP_RANGES = 3;
const FEWEST_TO_CLIP = 8;
/** A smaller range does not show in the value beside the curve. In a time, it is the clock's rounding. */
const FLAT_SHARE = 1e-5;

interface Cell {
  low: number;
  high: number;
  nonFinite: boolean;
}

/** Exactly `width` cells. A short series takes a cell a point and leaves the rest blank. */
export function sparkline(outline: SparklineBuckets, width: number, findingPlace?: number): string {
  const cells = toCells(outline, width);
  const findingAt = Math.floor((findingPlace ?? -1) * cells.length);
  const [bottom, top] = steadyRange(outline);
  const marks = cells.map((cell, at) => {
    if (cell.nonFinite) return NON_FINITE;
    if (at === findingAt) return FINDING;
    if (cell.high > top) return ABOVE;
    if (cell.low < bottom) return BELOW;
    return top / 2 - bottom / 2 > (FLAT_SHARE / 2) * Math.abs(top)
      ? block((representative(cells, at, bottom, top) / 2 - bottom / 2) / (top / 2 - bottom / 2))
      : FLAT;
  });
  return marks.join('').replace(/[▁-█]+|×+|[↑↓▲]+/g, (run) => styleOf(run[0]!)(run)) + ' '.repeat(width - cells.length);
}

/** On a fixed scale, newest on the right. A missed reading is blank. */
export function percentHistory(percents: number[], width: number): string {
  const shown = percents.slice(-width).map((percent) => (Number.isNaN(percent) ? ' ' : block(percent / 100)));
  return ' '.repeat(width - shown.length) + accent(shown.join(''));
}

export const block = (share: number): string => BLOCKS[clamp(Math.floor(share * 8), 0, 7)]!;

function styleOf(mark: string): Style {
  if (mark === NON_FINITE) return critical;
  return BLOCKS.includes(mark) ? accent : warning;
}

function toCells({ low, high, nonFinite }: SparklineBuckets, width: number): Cell[] {
  const count = Math.min(width, low.length);
  const cells = Array.from({ length: count }, (): Cell => ({ low: Infinity, high: -Infinity, nonFinite: false }));
  for (let at = 0; at < low.length && count > 0; at++) {
    const cell = cells[Math.floor((at * count) / low.length)]!;
    if (low[at]! < cell.low) cell.low = low[at]!;
    if (high[at]! > cell.high) cell.high = high[at]!;
    cell.nonFinite ||= nonFinite[at] === 1;
  }
  return cells;
}

export function steadyRange(outline: Pick<SparklineBuckets, 'low' | 'high'>): [number, number] {
  const [lows, highs] = [outline.low, outline.high].map((side) => side.filter(Number.isFinite).sort()) as [
    Float64Array,
    Float64Array,
  ];
  const trim = lows.length < FEWEST_TO_CLIP ? 0 : Math.ceil(lows.length * 0.05);
  const [steadyLow, steadyHigh] = [lows[trim] ?? 0, highs.at(-1 - trim) ?? 0];
  const reach = (steadyHigh - steadyLow) * CLIP_RANGES;
  // A series that is constant but for one change, such as a learning-rate drop, has no detail to protect: nothing is
  // clipped.
  if (reach <= FLAT_SHARE * Math.abs(steadyHigh)) return [lows[0] ?? 0, highs.at(-1) ?? 0];
  return [lows.find((low) => low >= steadyLow - reach)!, highs.findLast((high) => high <= steadyHigh + reach)!];
}

/** The middle of a cell's range, unless one end of it stands out from the neighbours. */
function representative(cells: Cell[], at: number, bottom: number, top: number): number {
  const { low, high } = cells[at]!;
  if (high === top) return high;
  if (low === bottom) return low;
  const neighbours = [cells[at - 1], cells[at + 1]].filter((cell) => cell !== undefined);
  const rise = high - Math.max(...neighbours.map((cell) => cell.high));
  const dip = Math.min(...neighbours.map((cell) => cell.low)) - low;
  if (Math.max(rise, dip) < (top - bottom) / BLOCKS.length) return low / 2 + high / 2;
  return rise >= dip ? high : low;
}
