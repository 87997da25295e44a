// Picks the live points of a series whose steps repeat. docs/formats.md states the rules.

import type { Columns } from './columns.ts';
import type { Points, Range } from './points.ts';
import type { Break } from './track.ts';

/** What one process, or several at once, wrote of a series. */
export interface AttemptPoints {
  columns: Columns;
  breaks: readonly Break[];
  /** False for a later file that only evaluates: it supersedes nothing. */
  resumes: boolean;
  /** A later writer voided everything here from this step on. */
  purgedFromStep: number;
  rewrittenFrom?: number;
}

export interface Restart {
  /** Where the new attempt's points begin among the live ones. */
  index: number;
  step: number;
  wallSec: number;
  /** The last point of the attempt before, live or not. */
  stepBefore: number;
  wallSecBefore: number;
}

/** The restart whose first point is at `index`, where no point was superseded. */
export const restartAt = (points: Points, index: number): Restart => ({
  index,
  step: points.stepAt(index),
  wallSec: points.wallAt(index),
  stepBefore: points.stepAt(index - 1),
  wallSecBefore: points.wallAt(index - 1),
});

interface AscendingRange extends Range {
  /** Earlier points from this step on are superseded by this stretch. */
  cutsFromStep: number;
  purgedFromStep: number;
  isRestart: boolean;
}

export function pickLive(attempts: AttemptPoints[]): { ranges: Range[]; restarts: Restart[] } {
  const stretches = splitIntoStretches(attempts);
  const ranges: Range[] = new Array(stretches.length);
  let limit = Infinity;
  for (let at = stretches.length - 1; at >= 0; at--) {
    const { columns, from, to, rewrittenFrom, cutsFromStep, purgedFromStep } = stretches[at]!;
    const firstDead = Math.min(limit, purgedFromStep);
    const liveTo = firstDead === Infinity ? to : columns.indexOfStep(firstDead, from, to);
    ranges[at] = { columns, from, to: liveTo, rewrittenFrom };
    limit = Math.min(limit, cutsFromStep);
  }
  return { ranges, restarts: listRestarts(stretches, ranges) };
}

/** For each attempt, oldest first, its points that are not live. */
export function supersededRanges(attempts: AttemptPoints[]): Range[][] {
  const { ranges: live } = pickLive(attempts);
  const byAttempt: Range[][] = [];
  for (const [at, { columns, from, to, isRestart }] of splitIntoStretches(attempts).entries()) {
    if (from < to && (isRestart || byAttempt.length === 0)) byAttempt.push([]);
    if (live[at]!.to < to) byAttempt.at(-1)!.push({ columns, from: live[at]!.to, to });
  }
  return byAttempt;
}

function splitIntoStretches(attempts: AttemptPoints[]): AscendingRange[] {
  const stretches: AscendingRange[] = [];
  let firstStep = Infinity;
  for (const { columns, breaks, resumes, purgedFromStep, rewrittenFrom } of attempts) {
    const mayCut = resumes || stretches.length === 0;
    const starts: Break[] = [{ index: 0 }, ...breaks];
    for (const [at, { index: from, purgeFromStep }] of starts.entries()) {
      const to = starts[at + 1]?.index ?? columns.length;
      const step = from < to ? columns.stepAt(from) : Infinity;
      const opensLaterFile = at === 0 && stretches.length > 0;
      const goesBack = at > 0 && step > firstStep && step < columns.stepAt(from - 1);
      const cutsFromStep = Math.min(
        mayCut && (opensLaterFile || goesBack) ? step : Infinity,
        purgeFromStep ?? Infinity,
      );
      if (stretches.length === 0 || cutsFromStep <= firstStep) firstStep = step;
      const isRestart = from < to && cutsFromStep !== Infinity;
      stretches.push({ columns, from, to, rewrittenFrom, cutsFromStep, purgedFromStep, isRestart });
    }
  }
  return stretches;
}

function listRestarts(stretches: AscendingRange[], live: Range[]): Restart[] {
  const restarts: Restart[] = [];
  let index = 0;
  let before: AscendingRange | undefined;
  for (const [at, stretch] of stretches.entries()) {
    const { columns, from, to, isRestart } = stretch;
    if (isRestart && before) {
      restarts.push({
        index,
        step: columns.stepAt(from),
        wallSec: columns.wallAt(from),
        stepBefore: before.columns.stepAt(before.to - 1),
        wallSecBefore: before.columns.wallAt(before.to - 1),
      });
    }
    if (from < to) before = stretch;
    index += live[at]!.to - live[at]!.from;
  }
  return restarts;
}
