import { wholeList } from '../../model/list.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { findingSentences } from '../../wording/verdict.ts';
import { faint, plain } from '../text/style.ts';
import { severityMark } from '../widgets/severity.ts';
import { emptyLines, type Pane } from './pane.ts';
import { marked, paragraphs } from './paragraphs.ts';

export function findingsPane({ verdict }: Snapshot, pane: Pane): string[] {
  const { findings = [], abstentions = [] } = verdict ?? {};
  const notJudged = abstentions.map(({ code, reason }) => ({
    mark: ' ',
    text: `${code} is not judged: ${reason}`,
    style: faint,
  }));
  const found = findings.map((each) => ({
    mark: severityMark(each.severity),
    text: `${each.code}: ${findingSentences(each)}${each.details && pane.hasFocus ? ' Enter shows more.' : ''}`,
    style: plain,
  }));
  if (found.length + notJudged.length === 0) return emptyLines(pane, 'no findings');
  return paragraphs(wholeList([...found, ...notJudged]), pane, ({ mark, text, style }) =>
    marked(mark, text, pane.width).map(style),
  );
}
