// What a job is doing now, in one line.
import { BETWEEN_SPANS } from '../../model/ranks.ts';
import type { JobView, SpanRow } from '../../model/snapshot.ts';
import { formatClock } from '../../wording/quantities.ts';
import { shortSpanName } from '../../wording/span-names.ts';
import { faint, good } from '../text/style.ts';
import { cutMiddle, safe, widthOf } from '../text/width.ts';
import { LEFT_OPEN, OPEN } from '../widgets/open-marks.ts';

const JOINT = ' › ';

/** How long a span has been open, or had been when its job ended. */
export function openClock({ openSinceSec, leftOpenSec }: SpanRow, nowSec: number): string {
  if (leftOpenSec !== undefined) return faint(formatClock(leftOpenSec));
  if (openSinceSec === undefined) return '';
  const sec = nowSec - openSinceSec;
  // A trace arrives a fraction of a second late, so a span this young may have ended already.
  if (sec < 1) return good('<1 s');
  return good(sec < 9.95 ? `${sec.toFixed(1)} s` : formatClock(Math.max(10, sec)));
}

export const isOpen = ({ openSinceSec, leftOpenSec }: SpanRow): boolean => (openSinceSec ?? leftOpenSec) !== undefined;

/** The deepest open span and its clock, with as many of its ancestors as fit. */
export function openPathLine(
  { spans, verdict, rankCount }: JobView,
  width: number,
  nowSec: number,
): string | undefined {
  const open = spans.rows.filter(isOpen);
  const innermost = open.findLast(({ depth }) => open.every((other) => other.depth <= depth));
  // A running job keeps the line between two spans, so that the panes do not jump.
  if (!innermost) return spans.total > 0 && verdict?.state === 'running' ? faint(`  ${BETWEEN_SPANS}`) : undefined;
  const path = open.filter(({ key }) => `${innermost.key}\0`.startsWith(`${key}\0`)).map(({ name }) => safe(name));
  const mark = innermost.leftOpenSec === undefined ? good(OPEN) : LEFT_OPEN;
  const rank = rankCount > 1 && spans.rank !== undefined ? faint(`rank ${spans.rank}: `) : '';
  const clock = openClock(innermost, nowSec);
  const room = width - widthOf(rank + clock) - 3;
  const names = widthOf(path.join(JOINT)) <= room ? path : path.map(shortSpanName);
  while (names.length > 1 && widthOf(names.join(JOINT)) > room) names.shift();
  return `${mark} ${rank}${cutMiddle(names.join(JOINT), room)} ${clock}`;
}
