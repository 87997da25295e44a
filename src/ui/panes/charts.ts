// As many charts as the pane has room for, on the page of the selected metric.
import type { ChartView } from '../../model/chart.ts';
import { legendParts, modeWords } from '../chart/captions.ts';
import { columnsFor, plotLines } from '../chart/plot.ts';
import type { Size } from '../frame.ts';
import { faint, strong } from '../text/style.ts';
import { cutMiddle, fit, joinFitting, safe, widthOf } from '../text/width.ts';
import type { ChartRoom, ChartState } from '../view/state.ts';
import { titleRule } from '../widgets/columns.ts';
import { cursorMark } from '../widgets/scroll.ts';
import { emptyLines, type Pane } from './pane.ts';

/** Of one chart, in a grid that has the screen to itself and in one that takes spare room. */
const LEAST_SIZE = { filled: { width: 38, height: 9 }, spare: { width: 70, height: 11 } };
const GUTTER = 2;

interface Grid extends Size {
  across: number;
  down: number;
}

/** `metrics` is how many there are to draw. The size is that of one chart. */
export function gridFor({ width, height }: Size, metrics: number, isFilled: boolean): Grid {
  const least = isFilled ? LEAST_SIZE.filled : LEAST_SIZE.spare;
  const across = Math.max(1, Math.min(Math.ceil(Math.sqrt(metrics)), Math.floor(width / least.width)));
  const down = Math.max(1, Math.min(Math.ceil(metrics / across), Math.floor((height - 1) / least.height)));
  return {
    across,
    down,
    width: Math.floor((width + GUTTER) / across) - GUTTER,
    height: Math.floor((height - 1) / down),
  };
}

export const roomIn = ({ across, down, width }: Grid): ChartRoom => ({
  count: across * down,
  columns: columnsFor(width),
});

export function chartsPane(charts: ChartView[] | undefined, state: ChartState, grid: Grid, pane: Pane): string[] {
  const padded = (lines: string[]): string[] => Array.from({ length: pane.height }, (_, at) => lines[at] ?? '');
  if (!charts?.length) return padded(emptyLines(pane, charts ? 'no metric to draw' : ''));
  const drawn = charts.slice(0, grid.across * grid.down).map((chart) => {
    // With other jobs overlaid, the curves are named after their jobs.
    const title = chart.title !== chart.curves[0]!.label && strong(cutMiddle(safe(chart.title), grid.width - 4));
    const legend = joinFitting([title, ...legendParts(chart, grid.width - 4)], '  ', grid.width - 4);
    const mark = chart.isSelected && pane.hasFocus ? cursorMark(true) : faint('─');
    const rule = faint('─'.repeat(Math.max(0, grid.width - widthOf(legend) - 3)));
    const plot = pane.holdCurve(`chart ${grid.width} ${grid.height} ${chart.title}`, () =>
      plotLines(chart, state, grid.width, grid.height - 1).map((line) => fit(line, grid.width)),
    );
    return [fit(`${mark} ${legend} ${rule}`, grid.width), ...plot];
  });
  const lines = Array.from({ length: grid.down * grid.height }, (_, line) => {
    const band = Math.floor(line / grid.height) * grid.across;
    return drawn
      .slice(band, band + grid.across)
      .map((each) => each[line % grid.height])
      .join(' '.repeat(GUTTER));
  });
  return padded([titleRule(pane.title, ['whole run', ...modeWords(charts[0]!, state)], pane.width), ...lines]);
}
