import { type List, type Listed, selectedIn } from '../../model/list.ts';
import { safe, wrap } from '../text/width.ts';
import { titleRule } from '../widgets/columns.ts';
import { cursorMark, firstVisible } from '../widgets/scroll.ts';
import type { Pane } from './pane.ts';

/** Rows of several lines each, scrolled so that the selected one begins in view. `after` follows the last. */
export function paragraphs<Row>(
  list: List<Row>,
  pane: Pane,
  linesOf: (row: Row & Listed) => string[],
  after: string[] = [],
): string[] {
  const selected = selectedIn(list, pane.cursor);
  const all = list.rows.flatMap((row) =>
    linesOf(row).map((text, at) => ({
      index: row.index,
      text: cursorMark(pane.hasFocus && row.index === selected && at === 0) + text,
    })),
  );
  const lines = [...all.map(({ text }) => text), ...after];
  const room = pane.height - 1;
  const first = firstVisible(
    all.findIndex(({ index }) => index === selected),
    lines.length,
    room,
  );
  const note = lines.length > room && list.total > 0 && `${selected + 1} of ${list.total}`;
  return [titleRule(pane.title, [note], pane.width), ...lines.slice(first, first + room)];
}

/** Wrapped text, with a mark before its first line. */
export const marked = (mark: string, text: string, width: number): string[] =>
  wrap(safe(text), width - 3).map((line, at) => `${at === 0 ? mark : ' '} ${line}`);
