// The key table, in as many columns as fit.
import { clamp } from '../../model/clamp.ts';
import type { Size } from '../frame.ts';
import { type Binding, KEY_TABLE, type Place } from '../keys.ts';
import { faint, focused, strong } from '../text/style.ts';
import { fit, flow, padEnd, wrap } from '../text/width.ts';
import { PANES } from '../view/state.ts';
import { titleRule } from '../widgets/columns.ts';
import { scrollNote } from '../widgets/scroll.ts';
import { paneKey, paneLabel } from './slots.ts';

const KEY_WIDTH = 17;
const COLUMN_WIDTH = 60;

/** The keys of the screen behind the help come first. */
function helpLines(width: number, screen?: Place): string[] {
  const isOwn = (bindings: Binding[]): number =>
    Number(screen !== 'panes' && bindings.every(({ on }) => on.join() === screen));
  const across = clamp(Math.floor(width / COLUMN_WIDTH), 1, 2);
  const columnWidth = Math.floor(width / across);
  const sections = Object.entries(KEY_TABLE)
    .sort((a, b) => isOwn(b[1]) - isOwn(a[1]))
    .map(([heading, bindings]) => [
      faint(heading),
      ...bindings.flatMap(({ label, help }) =>
        wrap(help, columnWidth - KEY_WIDTH - 3).map(
          (line, at) => `  ${padEnd(at === 0 ? strong(label) : '', KEY_WIDTH)}${line}`,
        ),
      ),
    ]);
  const perColumn = Math.ceil(sections.length / across);
  const columns = Array.from({ length: across }, (_, at) =>
    sections.slice(at * perColumn, (at + 1) * perColumn).flat(),
  );
  const table = Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, row) =>
    columns.map((column) => fit(column[row] ?? '', columnWidth)).join(''),
  );
  return [
    ...table,
    '',
    ...flow(
      PANES.map((name) => `${strong(paneKey(name))} ${paneLabel(name)}`),
      '  ',
      width,
    ),
  ];
}

export const lastHelpTop = ({ width, height }: Size, screen: Place): number =>
  Math.max(0, helpLines(width, screen).length - (height - 1));

export function helpScreen(top: number, screen: Place, size: Size): string[] {
  const [lines, room] = [helpLines(size.width, screen), size.height - 1];
  const first = Math.min(top, lastHelpTop(size, screen));
  return [
    titleRule(focused('help'), [scrollNote(first, room, lines.length), 'esc closes it'], size.width),
    ...lines.slice(first, first + room),
  ];
}
