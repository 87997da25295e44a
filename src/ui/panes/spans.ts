import { type Listed, selectedRow } from '../../model/list.ts';
import type { JobView, SpanRow } from '../../model/snapshot.ts';
import { SPAN } from '../../model/span-names.ts';
import { isUnderWay } from '../../model/verdict.ts';
import { formatCount, formatDuration, formatNumber, formatPercent } from '../../wording/quantities.ts';
import { shortSpanName } from '../../wording/span-names.ts';
import { critical, faint, good, plain, strong } from '../text/style.ts';
import { cutMiddle, fit, padEnd, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule, totalWidth } from '../widgets/columns.ts';
import { shareBar } from '../widgets/meter.ts';
import { LEFT_OPEN, OPEN } from '../widgets/open-marks.ts';
import { cursorMark } from '../widgets/scroll.ts';
import { NUMBER_WIDTH, statColumn } from '../widgets/stat-columns.ts';
import { isOpen, openClock } from './open-path.ts';
import { type Pane, scrolled } from './pane.ts';
import { spanDetails } from './span-details.ts';

const NAME_SHARE = 0.5;
const DEEPEST_INDENT = 8;
const ESSENTIAL_ROWS = { least: 3, most: 9 };
const WIDE_ENOUGH_FOR_BARS = 70;
const BAR_WIDTH = { least: 6, most: 40 };

function spanColumns(hasClocks: boolean, nowSec: number): Column<SpanRow>[] {
  const whenClosed = (column: Column<SpanRow>): Column<SpanRow> => ({
    ...column,
    cell: (row) => (row.count > 0 ? column.cell(row) : ''),
  });
  const count = ({ count }: SpanRow): string => (count < 1e6 ? formatCount(count) : formatNumber(count));
  const share = ({ share }: SpanRow): string => (share === undefined ? '' : formatPercent(share));
  const now: Column<SpanRow> = {
    heading: 'now',
    width: NUMBER_WIDTH,
    priority: 0,
    cell: (row) => openClock(row, nowSec),
  };
  return [
    whenClosed({ heading: 'count', width: 8, priority: 3, cell: count }),
    ...(hasClocks ? [now] : []),
    whenClosed(statColumn('mean', 1, formatDuration)),
    whenClosed(statColumn('min', 6, formatDuration)),
    whenClosed(statColumn('max', 7, formatDuration)),
    whenClosed(statColumn('std', 8, formatDuration)),
    whenClosed(statColumn('t95', 5, formatDuration)),
    whenClosed(statColumn('t99', 4, formatDuration)),
    { heading: 'share', width: 7, priority: 2, cell: share },
  ];
}

const DETAIL_ROWS = 3;

/** With the focus, a few more for the selected span's details. */
export const spansHeight = ({ spans }: JobView, hasFocus: boolean): number =>
  spans.total + 1 + (hasFocus ? DETAIL_ROWS : 0);

/** A tree that is short of room starts below the one span that holds all the others. */
const hasSpareRoot = ({ spans }: JobView): boolean =>
  spans.total > 1 && spans.rows.every(({ depth, name }) => depth > 0 || name === SPAN.application);

/** With the title. */
export function essentialHeight(job: JobView): number {
  const { total, essential } = job.spans;
  const spare = Number(hasSpareRoot(job));
  return 1 + Math.min(total - spare, ESSENTIAL_ROWS.most, Math.max(ESSENTIAL_ROWS.least, essential - spare));
}

function mostImportant(job: JobView, room: number): (SpanRow & Listed)[] {
  const { total, rows } = job.spans;
  if (total <= room || !hasSpareRoot(job)) return rows.filter(({ importance }) => importance < room);
  return rows.flatMap((row) => (row.depth > 0 && row.importance <= room ? { ...row, depth: row.depth - 1 } : []));
}

/** With the focus the tree scrolls. Without, a tree that is too tall loses its least important rows. */
export function spansPane(job: JobView, folded: string[], pane: Pane): string[] {
  const { width, height, nowSec } = pane;
  const { total, rows, rank, isHostTime } = job.spans;
  const detailed = pane.hasFocus ? selectedRow(job.spans, pane.cursor) : undefined;
  const detailRoom = Math.max(0, height - 1 - total, Math.min(DETAIL_ROWS, (height - 3) >> 1));
  const details = detailed ? spanDetails(detailed, width).slice(0, detailRoom) : [];
  // A whole tree keeps rows for the details, so that the panes do not jump as the cursor moves.
  const keptRows =
    pane.hasFocus && total <= height - 1 - detailRoom ? Math.min(DETAIL_ROWS, detailRoom) : details.length;
  const room = height - 1 - keptRows;
  const { rows: near, selected, note } = scrolled(job.spans, pane, room);
  const visible = pane.hasFocus ? near : mostImportant(job, room);
  const below = pane.hasFocus ? rows.filter(({ index }) => index > (near.at(-1)?.index ?? Infinity)) : [];
  const guides = treeGuides([...visible, ...below]);

  const namesBy = (spell: (name: string) => string): string[] =>
    visible.map(({ name, key }) => safe(spell(name)) + (folded.includes(key) ? ' ▸' : ''));
  const widthFor = (names: string[]): number =>
    Math.max(0, ...names.map((name, at) => guides[at]!.length + widthOf(name))) + 4;
  const mostWidth = Math.ceil(width * NAME_SHARE);
  const names = widthFor(namesBy(String)) <= mostWidth ? namesBy(String) : namesBy(shortSpanName);
  // A live job may be between two spans, and its columns should not jump.
  const hasClocks = !job.verdict || isUnderWay(job.verdict.state) || rows.some(isOpen);
  const bars = visible.some(({ isStepPart }) => isStepPart) && width >= WIDE_ENOUGH_FOR_BARS ? BAR_WIDTH.least + 1 : 0;
  const columns = columnsThatFit(spanColumns(hasClocks, nowSec), width - Math.min(widthFor(names), mostWidth) - bars);
  const leftWidth = width - totalWidth(columns);
  const nameWidth = Math.min(leftWidth, widthFor(names));
  const barWidth = Math.min(BAR_WIDTH.most, leftWidth - nameWidth - 1);

  const lines = visible.map((row, at) => {
    const isSelected = row.index === selected;
    const name = (isSelected ? strong : plain)(cutMiddle(names[at]!, nameWidth - guides[at]!.length - 4));
    const start = fit(`${cursorMark(isSelected)} ${faint(guides[at]!)}${markOf(row)} ${name}`, nameWidth);
    const bar = row.isStepPart && barWidth >= BAR_WIDTH.least ? ` ${shareBar(row.share!, barWidth)}` : '';
    return padEnd(start + bar, leftWidth) + cells(columns, row);
  });
  const notes = [
    job.rankCount > 1 && rank !== undefined && `rank ${rank}`,
    pane.hasFocus ? note : total > room && `${room} of ${total}`,
    isHostTime && 'host time',
  ];
  const blanks = new Array<string>(Math.max(0, keptRows - details.length)).fill('');
  return [titleRule(pane.title, notes, width, columns), ...lines, ...details, ...blanks];
}

function markOf({ openSinceSec, leftOpenSec, errors }: SpanRow): string {
  if (openSinceSec !== undefined) return good(OPEN);
  return errors > 0 ? critical('!') : leftOpenSec === undefined ? ' ' : LEFT_OPEN;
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
