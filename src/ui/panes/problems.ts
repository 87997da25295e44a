import type { Snapshot } from '../../model/snapshot.ts';
import { describeProblem } from '../../wording/problem.ts';
import { faint, warning } from '../text/style.ts';
import { emptyLines, type Pane } from './pane.ts';
import { marked, paragraphs } from './paragraphs.ts';

export function problemsPane({ problems, notes }: Snapshot, pane: Pane): string[] {
  if (problems.total + notes.length === 0) return emptyLines(pane, 'no problems: every log was read whole');
  const held = notes.flatMap((note) => marked(faint('·'), describeProblem(note), pane.width).map((line) => ` ${line}`));
  return paragraphs(problems, pane, (problem) => marked(warning('▲'), describeProblem(problem), pane.width), held);
}
