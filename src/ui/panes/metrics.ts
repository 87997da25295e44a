import { clamp } from '../../model/clamp.ts';
import { type GroupRow, type JobView, type MetricKind, type MetricRow, MINOR_GROUP } from '../../model/snapshot.ts';
import type { MetricQuery } from '../../model/view-request.ts';
import { formatCount, formatPercent, plural } from '../../wording/quantities.ts';
import { formatIn } from '../../wording/ticks.ts';
import { critical, faint, plain, strong } from '../text/style.ts';
import { cutMiddle, padEnd, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule, totalWidth } from '../widgets/columns.ts';
import { cursorMark } from '../widgets/scroll.ts';
import { severityMark } from '../widgets/severity.ts';
import { sparkline } from '../widgets/sparkline.ts';
import { NUMBER_WIDTH, statColumn, UNKNOWN } from '../widgets/stat-columns.ts';
import { type Pane, scrolled } from './pane.ts';

const LABEL_SHARE = 0.34;
const SPARKLINE_SHARE = 0.2;
/** Past this, another column of statistics is worth more than a longer curve. */
const ROOMY_SPARKLINE = 12;
const WIDEST_SPARKLINE = 100;
const FLAT_SHARE = 0.005;

const formatValue = (value: number, { unit }: MetricRow): string => formatIn(unit, value);

function lastValue(row: MetricRow): string {
  if (row.last === undefined) return UNKNOWN;
  return (Number.isFinite(row.last) ? strong : critical)(formatValue(row.last, row));
}

function trendWords({ trend }: MetricRow): string {
  if (trend === undefined) return '';
  const size = Math.abs(trend);
  if (size < FLAT_SHARE) return faint('flat');
  return `${trend > 0 ? '↑' : '↓'}${size < 9.995 ? formatPercent(size) : '10x+'}`;
}

const bestValue = (row: MetricRow): string => (row.best === undefined ? UNKNOWN : formatValue(row.best, row));

const MEASURED: readonly MetricKind[] = ['objective', 'measure'];

/** Each with the kinds of metric that it suits. A counter or a schedule has only its value. */
const COLUMNS: readonly [Column<MetricRow>, readonly MetricKind[]][] = [
  [{ heading: 'last', width: NUMBER_WIDTH, priority: 0, cell: lastValue }, [...MEASURED, 'counter']],
  [{ heading: 'trend', width: 7, priority: 1, cell: trendWords }, MEASURED],
  [{ heading: 'best', width: NUMBER_WIDTH, priority: 2, cell: bestValue }, ['objective']],
  [statColumn('mean', 4, formatValue), MEASURED],
  [statColumn('min', 6, formatValue), MEASURED],
  [statColumn('max', 7, formatValue), MEASURED],
  [statColumn('std', 8, formatValue), MEASURED],
  [statColumn('t95', 3, formatValue), ['measure']],
  [statColumn('t99', 5, formatValue), ['measure']],
];

/** The columns that suit any of the rows. */
const columnsFor = (rows: readonly Row[]): Column<MetricRow>[] =>
  COLUMNS.filter(([, kinds], at) => at === 0 || rows.some((row) => 'kind' in row && kinds.includes(row.kind))).map(
    ([column, kinds]) => ({ ...column, cell: (row) => (kinds.includes(row.kind) ? column.cell(row) : '') }),
  );

type Row = MetricRow | GroupRow;

function labelOf(row: Row, { pinned }: MetricQuery): string {
  if ('label' in row) return `${pinned.includes(row.label) ? '* ' : ''}${safe(row.label)}`;
  return `▸ ${row.group === MINOR_GROUP ? `${formatCount(row.count)} more` : safe(row.group)}`;
}

export function metricsPane({ metrics, window }: JobView, query: MetricQuery, pane: Pane): string[] {
  const { width, height } = pane;
  const { rows, selected, note } = scrolled(metrics, pane, height - 1);
  const longestLabel = Math.max(0, ...metrics.rows.map((row) => widthOf(labelOf(row, query))));
  const labelWidth = Math.min(longestLabel, Math.ceil(width * LABEL_SHARE));
  const room = width - labelWidth - 3;
  const columns = columnsThatFit(columnsFor(metrics.rows), room - clamp(width * SPARKLINE_SHARE, 10, ROOMY_SPARKLINE));
  const sparklineRoom = Math.max(0, room - totalWidth(columns));

  const lines = rows.map((row) => {
    const label = (row.index === selected ? strong : plain)(cutMiddle(labelOf(row, query), labelWidth));
    const start = `${cursorMark(row.index === selected)}${row.mark ? severityMark(row.mark.severity) : ' '}${padEnd(label, labelWidth)} `;
    if (!('label' in row))
      return start + faint(row.group === MINOR_GROUP ? 'constant or repeated' : plural(row.count, 'metric'));
    const curve = pane.holdCurve(`sparkline ${sparklineRoom} ${row.label}`, () => [
      padEnd(sparkline(row.outline, Math.min(WIDEST_SPARKLINE, sparklineRoom), row.mark?.place), sparklineRoom),
    ]);
    return start + curve[0] + cells(columns, row);
  });
  const matches = `${formatCount(metrics.total)} of ${formatCount(metrics.unfiltered)}`;
  const filterRoom = width - totalWidth(columns) - widthOf(pane.title + matches) - 8;
  const details = [
    query.filter !== '' && `/${cutMiddle(safe(query.filter), filterRoom)} ${matches}`,
    query.sort !== 'importance' && `by ${query.sort}`,
    window === 'all' ? 'whole run' : `last ${formatCount(window)}`,
    note,
  ];
  if (metrics.total === 0)
    return [titleRule(pane.title, details, width), faint('  no metric matches; esc clears the filter')];
  return [titleRule(pane.title, details, width, columns), ...lines];
}
