import type { LineUse } from '../../model/sink.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { describeLineUse, HOW_TO_OVERRIDE } from '../../wording/line-uses.ts';
import { faint } from '../text/style.ts';
import { cutMiddle, safe, wrap } from '../text/width.ts';
import { titleRule } from '../widgets/columns.ts';
import { scrollNote } from '../widgets/scroll.ts';
import { emptyLines, type Pane } from './pane.ts';

/** What the lines were taken for, as many as fit. */
function legendLines(uses: LineUse[], width: number, height: number): string[] {
  const advice = wrap(HOW_TO_OVERRIDE, width);
  const shown = uses.slice(0, Math.max(0, (height - advice.length) >> 1));
  if (shown.length === 0) return uses.slice(0, Math.min(1, height)).map((use) => faint(safe(describeLineUse(use))));
  return [...shown.flatMap((use) => [safe(describeLineUse(use)), `  ${safe(use.line)}`]), ...advice].map(faint);
}

/** The cursor is the last line in view. */
export function consolePane({ console }: Snapshot, pane: Pane): string[] {
  if (!console) return emptyLines(pane, "no console log: send the job's output to a .log or .out file beside its logs");
  const { file, lines, uses = [] } = console;
  const legend = legendLines(uses, pane.width, (pane.height - 1) >> 1);
  const room = pane.height - 1 - legend.length;
  const first = Math.max(0, Math.min(pane.cursor.index + 1, lines.length) - room);
  const note = first + room < lines.length && scrollNote(first, room, lines.length);
  return [
    titleRule(pane.title, [cutMiddle(safe(file), pane.width >> 1), note], pane.width),
    ...legend,
    ...lines.slice(first, first + room).map(safe),
  ];
}
