import { formatClock, formatCount, formatDuration, formatNumber, formatPercent } from '../../model/quantities.ts';
import type { JobView, SpanRow } from '../../model/snapshot.ts';
import { accent, critical, faint, good, plain, strong } from '../text/style.ts';
import { cutMiddle, fit, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule, totalWidth } from '../widgets/columns.ts';
import { LEFT_OPEN, OPEN } from '../widgets/open-marks.ts';
import { firstVisible, scrollNote } from '../widgets/scroll.ts';
import { NUMBER_WIDTH, statColumn } from '../widgets/stat-columns.ts';

const NAME_SHARE = 0.5;
const DEEPEST_INDENT = 8;

function openClock({ openSinceSec }: SpanRow, nowSec: number): string {
  if (openSinceSec === undefined) return '';
  const sec = Math.max(0, nowSec - openSinceSec);
  return sec < 9.95 ? `${sec.toFixed(1)} s` : formatClock(Math.max(10, sec));
}

function spanColumns(nowSec: number): Column<SpanRow>[] {
  const whenClosed = (column: Column<SpanRow>): Column<SpanRow> => ({
    ...column,
    cell: (row) => (row.count > 0 ? column.cell(row) : ''),
  });
  const count = ({ count }: SpanRow): string => (count < 1e6 ? formatCount(count) : formatNumber(count));
  const share = ({ share }: SpanRow): string => (share === undefined ? '' : formatPercent(share));
  return [
    whenClosed({ heading: 'count', width: 8, priority: 3, cell: count }),
    {
      heading: 'now',
      width: NUMBER_WIDTH,
      priority: 0,
      cell: (row) =>
        row.leftOpenSec === undefined ? good(openClock(row, nowSec)) : faint(formatClock(row.leftOpenSec)),
    },
    whenClosed(statColumn('mean', 1, formatDuration)),
    whenClosed(statColumn('min', 6, formatDuration)),
    whenClosed(statColumn('max', 7, formatDuration)),
    whenClosed(statColumn('std', 8, formatDuration)),
    whenClosed(statColumn('t95', 5, formatDuration)),
    whenClosed(statColumn('t99', 4, formatDuration)),
    { heading: 'share', width: 6, priority: 2, cell: share },
  ];
}

/** With a cursor the tree scrolls. Without one, a tree that is too tall loses its least important rows. */
export function spansPane(
  job: JobView,
  cursor: number | undefined,
  width: number,
  height: number,
  nowSec: number,
): string[] {
  const { total, rows, rank, isHostTime } = job.spans;
  const room = height - 1;
  const selected = cursor === undefined ? undefined : Math.min(cursor, total - 1);
  const first = firstVisible(selected ?? 0, total, room);
  const isVisible = ({ index, importance }: SpanRow): boolean =>
    selected === undefined ? importance < room : index >= first && index < first + room;
  const visible = rows.filter(isVisible);
  const below = selected === undefined ? [] : rows.filter(({ index }) => index >= first + room);
  const guides = treeGuides([...visible, ...below]);

  const names = visible.map(({ name }) => safe(name));
  const wanted = Math.max(...names.map((name, at) => guides[at]!.length + widthOf(name))) + 4;
  const columns = columnsThatFit(spanColumns(nowSec), width - Math.min(wanted, Math.ceil(width * NAME_SHARE)));
  const nameWidth = width - totalWidth(columns);

  const lines = visible.map((row, at) => {
    const isOpen = row.openSinceSec !== undefined;
    const isSelected = row.index === selected;
    const mark = isOpen ? good(OPEN) : row.errors > 0 ? critical('!') : row.leftOpenSec === undefined ? ' ' : LEFT_OPEN;
    const name = (isSelected ? strong : plain)(cutMiddle(names[at]!, nameWidth - guides[at]!.length - 4));
    return (
      fit(`${isSelected ? accent('›') : ' '} ${faint(guides[at]!)}${mark} ${name}`, nameWidth) + cells(columns, row)
    );
  });
  const partNote =
    selected === undefined ? total > room && `${room} of ${total}` : scrollNote(first, visible.length, total);
  return [
    titleRule(
      'spans',
      [job.rankCount > 1 && rank !== undefined && `rank ${rank}`, partNote, isHostTime && 'host time'],
      width,
      columns,
    ),
    ...lines,
  ];
}

/** The lines that join each row to its parent. Worked out from the bottom up, where later siblings are known. */
function treeGuides(rows: SpanRow[]): string[] {
  const continues: boolean[] = [];
  const guides = rows.toReversed().map(({ depth }) => {
    let guide = '';
    for (let level = Math.max(1, depth - DEEPEST_INDENT); level < depth; level++)
      guide += continues[level] ? '│ ' : '  ';
    if (depth > 0) guide += continues[depth] ? '├ ' : '└ ';
    continues[depth] = true;
    continues.length = depth + 1;
    return guide;
  });
  return guides.reverse();
}

/** The deepest open span and its clock, with as many of its ancestors as fit. */
export function openPathLine({ spans }: JobView, width: number, nowSec: number): string | undefined {
  const open = spans.rows.filter(({ openSinceSec }) => openSinceSec !== undefined);
  const innermost = open.reduce<SpanRow | undefined>(
    (best, row) => (best && best.depth > row.depth ? best : row),
    undefined,
  );
  if (!innermost) return undefined;
  const clock = openClock(innermost, nowSec);
  const room = width - clock.length - 3;
  let path = cutMiddle(safe(innermost.name), room);
  for (let { depth, index } = innermost; depth > 0; ) {
    const parent = open.findLast((row) => row.index < index && row.depth < depth);
    if (!parent || widthOf(`${safe(parent.name)} › ${path}`) > room) break;
    path = `${safe(parent.name)} › ${path}`;
    ({ depth, index } = parent);
  }
  return `${good(OPEN)} ${path} ${good(clock)}`;
}
