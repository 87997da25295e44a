import { formatCount, formatDuration, formatNumber } from '../../model/quantities.ts';
import type { JobView, MetricRow } from '../../model/snapshot.ts';
import { accent, critical, plain, strong } from '../text/style.ts';
import { cutMiddle, padEnd, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule, totalWidth } from '../widgets/columns.ts';
import { firstVisible, scrollNote } from '../widgets/scroll.ts';
import { severityMark } from '../widgets/severity.ts';
import { sparkline } from '../widgets/sparkline.ts';
import { NUMBER_WIDTH, statColumn, UNKNOWN } from '../widgets/stat-columns.ts';

const LABEL_SHARE = 0.34;
const SPARKLINE_SHARE = 0.2;
/** Past this, another column of statistics is worth more than a longer curve. */
const ROOMY_SPARKLINE = 16;
const WIDEST_SPARKLINE = 100;

const formatValue = (value: number, { isDuration }: MetricRow): string =>
  isDuration ? formatDuration(value) : formatNumber(value);

function lastValue(row: MetricRow): string {
  if (row.last === undefined) return UNKNOWN;
  return (Number.isFinite(row.last) ? strong : critical)(formatValue(row.last, row));
}

const COLUMNS: readonly Column<MetricRow>[] = [
  { heading: 'last', width: NUMBER_WIDTH, priority: 0, cell: lastValue },
  statColumn('mean', 1, formatValue),
  statColumn('min', 4, formatValue),
  statColumn('max', 5, formatValue),
  statColumn('std', 6, formatValue),
  statColumn('t95', 2, formatValue),
  statColumn('t99', 3, formatValue),
];

function windowNote({ window }: JobView): string {
  return window === 'all' ? 'whole run' : `last ${formatCount(window)}`;
}

export function metricsPane(job: JobView, cursor: number, hasFocus: boolean, width: number, height: number): string[] {
  const { total, rows } = job.metrics;
  const selected = Math.min(cursor, total - 1);
  const first = firstVisible(selected, total, height - 1);
  const visible = rows.filter(({ index }) => index >= first && index < first + height - 1);

  const longestLabel = Math.max(...rows.map(({ label }) => widthOf(safe(label))));
  const labelWidth = Math.min(longestLabel, Math.ceil(width * LABEL_SHARE));
  const room = width - labelWidth - 3;
  const columns = columnsThatFit(COLUMNS, room - Math.max(10, Math.min(ROOMY_SPARKLINE, width * SPARKLINE_SHARE)));
  const sparklineRoom = Math.max(0, room - totalWidth(columns));

  const lines = visible.map((row) => {
    const isSelected = hasFocus && row.index === selected;
    const label = (isSelected ? strong : plain)(cutMiddle(safe(row.label), labelWidth));
    const curve = padEnd(
      sparkline(row.outline, Math.min(WIDEST_SPARKLINE, sparklineRoom), row.mark?.place),
      sparklineRoom,
    );
    return `${isSelected ? accent('›') : ' '}${row.mark ? severityMark(row.mark.severity) : ' '}${padEnd(label, labelWidth)} ${curve}${cells(columns, row)}`;
  });
  const details = [windowNote(job), scrollNote(first, Math.min(total, height - 1), total)];
  return [titleRule('metrics', details, width, columns), ...lines];
}
