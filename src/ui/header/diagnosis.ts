// The few lines of a traceback or of the ranks' stacks that say most, for below the finding.

import type { Finding } from '../../model/verdict.ts';
import { faint, plain, strong } from '../text/style.ts';
import { safe } from '../text/width.ts';
import { cutTracebackLine, TRACEBACK_FRAME } from '../widgets/traceback.ts';

const FEWEST_ROWS = 2;

interface Line {
  text: string;
  /** The highest is dropped first. */
  rank: number;
}

export function diagnosisLines({ details = [], location }: Finding, width: number, height: number): string[] {
  if (height < FEWEST_ROWS) return [];
  const isOwn = (text: string): boolean =>
    text.startsWith('> ') ||
    (location !== undefined && TRACEBACK_FRAME.exec(text)?.[2] === `${location.file}:${location.line}`);
  const paragraphs = details
    .join('\n')
    .split('\n\n')
    .map((each) => each.split('\n'));
  const lines = paragraphs
    .filter((each) => each.some((text) => TRACEBACK_FRAME.test(text)))
    .flatMap((each, place) =>
      each.map((text, at): Line => {
        // A traceback has its innermost frame last, and a stack has it first, below the ranks that it is of.
        const isTraceback = each[0]!.startsWith('From ');
        const distance = isTraceback ? each.length - 1 - at + (place > 0 ? height : 0) : at;
        return { text, rank: isOwn(text) || distance === 0 ? place / paragraphs.length : distance };
      }),
    );
  const kept = new Set(lines.toSorted((a, b) => a.rank - b.rank).slice(0, height));
  return lines
    .filter((line) => kept.has(line))
    .map(({ text }) => `  ${faint('│')} ${(isOwn(text) ? strong : plain)(cutTracebackLine(safe(text), width - 4))}`);
}
