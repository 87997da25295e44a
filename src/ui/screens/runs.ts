// The list of jobs.

import type { Listed } from '../../model/list.ts';
import type { RunRow } from '../../model/snapshot.ts';
import { shortSettingName } from '../../wording/comparison.ts';
import { formatCount, formatDuration, formatNumber, plural } from '../../wording/quantities.ts';
import { rankedWords, spreadWords } from '../../wording/sweep.ts';
import { curveLetter } from '../chart/plot.ts';
import type { Size } from '../frame.ts';
import { chartsPane, gridFor, roomIn } from '../panes/charts.ts';
import { scrolled } from '../panes/pane.ts';
import type { Scene } from '../scene.ts';
import { critical, curveStyle, faint, focused, plain, strong } from '../text/style.ts';
import { cutMiddle, padEnd, padStart, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule } from '../widgets/columns.ts';
import { stateCell } from '../widgets/job-state.ts';
import { cursorMark } from '../widgets/scroll.ts';
import { severityMark } from '../widgets/severity.ts';
import { UNKNOWN } from '../widgets/stat-columns.ts';

const NAME_SHARE = 0.3;
const WIDEST_SETTING = 18;
const FEWEST_CHART_ROWS = 6;

const figure = (value: number | undefined): string =>
  value === undefined ? UNKNOWN : (Number.isFinite(value) ? plain : critical)(formatNumber(value));

const SEEDS: Column<RunRow> = {
  heading: 'over seeds',
  width: 24,
  priority: 3.5,
  cell: ({ seeds }) => (seeds ? `${spreadWords(seeds)} (${seeds.count})` : UNKNOWN),
};

/** Where only some jobs count epochs, their cells say so in place of the headings. */
function figureColumns(rows: readonly RunRow[]): Column<RunRow>[] {
  const unit = rows.length > 0 && rows.every(({ stepUnit }) => stepUnit) ? 'epoch' : 'step';
  const mark = ({ stepUnit }: RunRow, text: string): string => ((stepUnit ?? 'step') === unit ? '' : text);
  const position = (row: RunRow, step?: number): string =>
    step === undefined ? UNKNOWN : mark(row, 'ep ') + (step < 1e6 ? formatCount : formatNumber)(step);
  const pace = (row: RunRow): string =>
    row.stepSec === undefined ? UNKNOWN : (row.isSteady ? '' : '≈') + formatDuration(row.stepSec) + mark(row, '/ep');
  return [
    { heading: 'state', width: 9, priority: 1, cell: ({ state }) => (state ? stateCell(state) : faint('…')) },
    { heading: unit, width: 9, priority: 2, cell: (row) => position(row, row.step) },
    { heading: `per ${unit}`, width: rows.some(({ stepUnit }) => stepUnit) ? 12 : 10, priority: 5.6, cell: pace },
    { heading: 'last', width: 9, priority: 3, cell: ({ last }) => figure(last) },
    { heading: 'best', width: 9, priority: 0, cell: ({ best }) => figure(best) },
    { heading: `at ${unit}`, width: 9, priority: 5.5, cell: (row) => position(row, row.bestStep) },
  ];
}

export function runsScreen(scene: Scene, { width, height }: Size): string[] {
  const { snapshot, view } = scene;
  const { runs, job, jobCount } = snapshot;
  if (!runs) return [titleRule(focused('runs'), [], width)];
  const { rows, selected, note } = scrolled(runs, { cursor: view.cursors.runs, hasFocus: true }, height - 2);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => widthOf(safe(text))));
  const settings = runs.settingNames.map(shortSettingName).map((name, at): Column<RunRow> => {
    const room = Math.min(WIDEST_SETTING, widest([name, ...runs.rows.map((row) => row.settings[at]!)]));
    return {
      heading: cutMiddle(safe(name), room),
      width: room + 2,
      priority: 5 + at,
      cell: (row) => cutMiddle(safe(row.settings[at]!), room),
    };
  });
  const findingWidth = widest(runs.rows.map(({ finding }) => finding?.code ?? ''));
  const findings: Column<RunRow> = {
    heading: 'finding',
    width: findingWidth + 3,
    priority: 6.5,
    cell: ({ finding }) => finding?.code ?? '',
  };
  const nameWidth = Math.min(Math.ceil(NAME_SHARE * width), Math.max(3, widest(runs.rows.map(({ name }) => name))));
  const columns = columnsThatFit(
    [
      ...figureColumns(runs.rows),
      ...(runs.hasSeeds ? [SEEDS] : []),
      ...settings,
      ...(findingWidth > 0 ? [findings] : []),
    ],
    width - nameWidth - 4,
  );

  const line = (row: RunRow & Listed): string => {
    const color = row.key === job?.key ? 0 : (runs.overlays ?? view.overlays).indexOf(row.key) + 1 || undefined;
    const letter = color === undefined ? ' ' : curveStyle(color)(curveLetter(color));
    const name = padEnd((row.index === selected ? strong : plain)(cutMiddle(safe(row.name), nameWidth)), nameWidth);
    return `${cursorMark(row.index === selected)}${letter}${row.finding ? severityMark(row.finding.severity) : ' '} ${name}${cells(columns, row)}`;
  };
  const { filter, sort, isReversed } = view.runs;
  const details = [
    filter === '' ? plural(jobCount, 'job') : `/${safe(filter)} ${formatCount(runs.total)} of ${formatCount(jobCount)}`,
    runs.pending > 0 && `${formatCount(runs.pending)} to be judged`,
    `by ${sort}${isReversed ? ', reversed' : ''}`,
    runs.by && `best is the ${safe(rankedWords(runs.by))}`,
    note,
  ];
  const headings = columns.map((column) => padStart(column.heading, column.width)).join('');
  return [
    titleRule(focused('runs'), details, width),
    faint(`    ${padEnd('job', nameWidth)}${headings}`),
    ...rows.map(line),
    ...chartBelow(scene, { width, height: height - 2 - rows.length }),
  ];
}

/** The rows that the list leaves draw the metric that it is ranked by. */
function chartBelow({ snapshot, view, moment, holdCurve, onChartRoom }: Scene, size: Size): string[] {
  if (size.height < FEWEST_CHART_ROWS || !snapshot.job?.metrics.unfiltered) return [];
  const grid = gridFor(size, 1, false);
  onChartRoom(roomIn(grid));
  const pane = {
    ...size,
    title: strong('chart'),
    cursor: view.cursors.runs,
    hasFocus: false,
    nowSec: moment.nowSec,
    holdCurve,
  };
  return chartsPane(snapshot.charts, view.chart, grid, pane);
}
