// One finding in full, with its traceback or stacks.

import { clamp } from '../../model/clamp.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { Finding } from '../../model/verdict.ts';
import { findingSentences } from '../../wording/verdict.ts';
import type { Size } from '../frame.ts';
import { focused, strong } from '../text/style.ts';
import { safe, widthOf, wrap } from '../text/width.ts';
import type { ViewState } from '../view/state.ts';
import { titleRule } from '../widgets/columns.ts';
import { scrollNote } from '../widgets/scroll.ts';
import { cutTracebackLine, TRACEBACK_FRAME } from '../widgets/traceback.ts';

/** The title, the progress and the footer, and this pane's own title. */
const ROWS_AROUND = 4;

export function openedFinding(
  { opened, screen, focus, isFilled }: ViewState,
  { verdict }: Snapshot,
): Finding | undefined {
  if (screen !== 'panes' || focus !== 'findings' || !isFilled) return undefined;
  return verdict?.findings.find(({ code, details }) => code === opened?.code && details);
}

function linesOf(finding: Finding, width: number): string[] {
  const details = (finding.details ?? []).flatMap((line) => {
    if (TRACEBACK_FRAME.test(line) && widthOf(line) > width) return cutTracebackLine(safe(line), width);
    const indent = ' '.repeat(Math.min(line.length - line.trimStart().length, width >> 2));
    return line === '' ? [''] : wrap(safe(line.trim()), width - indent.length).map((part) => indent + part);
  });
  return [...wrap(safe(findingSentences(finding)), width).map((line) => strong(line)), '', ...details];
}

/** `size` is the terminal's. */
export const lastDetailsTop = (finding: Finding, { width, height }: Size): number =>
  Math.max(0, linesOf(finding, width).length - Math.max(1, height - ROWS_AROUND));

export function findingDetails(finding: Finding, top: number, { width, height }: Size): string[] {
  const [lines, room] = [linesOf(finding, width), height - 1];
  const first = clamp(top, 0, lines.length - room);
  return [
    titleRule(focused(finding.code), [scrollNote(first, room, lines.length)], width),
    ...lines.slice(first, first + room),
  ];
}
