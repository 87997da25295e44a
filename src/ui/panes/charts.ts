// As many charts as the pane has room for, on the page of the selected metric.

import type { ChartView } from '../../model/chart.ts';
import { clamp } from '../../model/clamp.ts';
import { legendParts, modeWords } from '../chart/captions.ts';
import { columnsFor, plotLines } from '../chart/plot.ts';
import type { Size } from '../frame.ts';
import { faint, strong } from '../text/style.ts';
import { cutMiddle, fit, flow, joinFitting, safe, widthOf } from '../text/width.ts';
import type { ChartRoom, ChartState } from '../view/state.ts';
import { titleRule } from '../widgets/columns.ts';
import { cursorMark } from '../widgets/scroll.ts';
import { emptyLines, type Pane } from './pane.ts';

/** Of one chart, in a grid that has the screen to itself and in one that takes spare room. */
const LEAST_SIZE = { filled: { width: 38, height: 9 }, spare: { width: 70, height: 11 } };
const GUTTER = 2;

interface Grid {
  /** Of one chart. */
  width: number;
  across: number;
  down: number;
}

const widthOfOne = (width: number, across: number): number => Math.floor((width + GUTTER) / across) - GUTTER;

/** `metrics` is how many there are to draw. */
export function gridFor({ width, height }: Size, metrics: number, isFilled: boolean): Grid {
  const least = isFilled ? LEAST_SIZE.filled : LEAST_SIZE.spare;
  const mostDown = Math.max(1, Math.floor((height - 1) / least.height));
  const across = Math.max(1, Math.min(Math.ceil(metrics / mostDown), Math.floor(width / least.width)));
  const down = clamp(Math.ceil(metrics / across), 1, mostDown);
  return {
    across,
    down,
    width: widthOfOne(width, across),
  };
}

export const roomIn = ({ across, down, width }: Grid): ChartRoom => ({
  count: across * down,
  columns: columnsFor(width),
});

export function chartsPane(charts: ChartView[] | undefined, state: ChartState, grid: Grid, pane: Pane): string[] {
  const padded = (lines: string[]): string[] => Array.from({ length: pane.height }, (_, at) => lines[at] ?? '');
  if (!charts?.length) return padded(emptyLines(pane, charts ? 'no metric to draw' : ''));
  const modes = modeWords(charts[0]!, state);
  const { across, down } = grid;
  // A lone chart shares its heading with the pane's title, which leaves a row more for its curves.
  if (across * down === 1) {
    const notes = [...modes.slice(1), 'whole run', modes[0]!];
    return padded(chartLines(charts[0]!, state, pane, pane, `${faint('─')} ${pane.title}`, notes));
  }
  const shown = charts.slice(0, across * down);
  const bandCount = Math.ceil(shown.length / across);
  const edge = (band: number): number => Math.round((band * (pane.height - 1)) / bandCount);
  const bands = Array.from({ length: bandCount }, (_, band) => {
    const members = shown.slice(band * across, (band + 1) * across);
    const size = { width: widthOfOne(pane.width, members.length), height: edge(band + 1) - edge(band) };
    const drawn = members.map((chart) => {
      const mark = chart.isSelected && pane.hasFocus ? cursorMark(true) : faint('─');
      return chartLines(chart, state, size, pane, mark);
    });
    return Array.from({ length: size.height }, (_, row) => drawn.map((lines) => lines[row]).join(' '.repeat(GUTTER)));
  });
  return padded([titleRule(pane.title, ['whole run', ...modes], pane.width), ...bands.flat()]);
}

/** A heading that names every curve, on as many lines as that takes, and the plot. */
function chartLines(
  chart: ChartView,
  state: ChartState,
  { width, height }: Size,
  { holdCurve }: Pane,
  start: string,
  notes: string[] = [],
): string[] {
  // With other jobs overlaid, the curves are named after their jobs.
  const title = chart.title === chart.curves[0]!.label ? [] : [strong(cutMiddle(safe(chart.title), width - 4))];
  const [name = '', ...parts] = [...title, ...legendParts(chart, width - 4)];
  const opening = widthOf(start) > 1 ? [start, name] : [`${start} ${name}`];
  const [first = '', ...rest] = flow([...opening, ...parts], '  ', width - 2).slice(0, Math.max(1, height >> 1));
  const room = width - widthOf(first) - 1;
  const note = joinFitting(
    notes.filter((each) => each.length < room - 2),
    ' · ',
    room - 3,
  );
  const end = note === '' ? '' : ` ${note}`;
  const heading = [
    `${first} ${faint('─'.repeat(Math.max(0, room - end.length)) + end)}`,
    ...rest.map((line) => `  ${line}`),
  ];
  const plot = holdCurve(`chart ${width} ${height - heading.length} ${chart.title}`, () =>
    plotLines(chart, state, width, height - heading.length).map((line) => fit(line, width)),
  );
  return [...heading.map((line) => fit(line, width)), ...plot];
}
