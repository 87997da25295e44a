import type { Finding } from '../../model/verdict.ts';
import { findingSentences } from '../../wording/verdict.ts';
import { critical, faint, plain, type Style, warning } from '../text/style.ts';
import { cutEnd, safe, spread, wrap } from '../text/width.ts';
import { severityMark } from '../widgets/severity.ts';

const STYLES: Record<Finding['severity'], Style> = { critical, warning, info: plain };

/** Each finding gets a line before any gets a second, and the gravest is served first. */
export function findingLines(findings: Finding[], width: number, height: number): string[] {
  const shown = findings.slice(0, height);
  let spare = height - shown.length;
  const lines = shown.flatMap((finding) => {
    const wrapped = wrap(safe(findingSentences(finding)), width - 2);
    const extra = Math.min(spare, wrapped.length - 1);
    spare -= extra;
    const kept = [...wrapped.slice(0, extra), cutEnd(wrapped.slice(extra).join(' '), width - 2)];
    return kept.map(
      (text, at) => `${at === 0 ? severityMark(finding.severity) : ' '} ${STYLES[finding.severity](text)}`,
    );
  });
  const hidden = findings.length - shown.length;
  if (hidden > 0 && lines.length > 0) lines.push(spread(lines.pop()!, faint(`+${hidden}`), width));
  return lines;
}
