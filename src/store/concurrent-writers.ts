// Merges files written at the same time into one value per step: the one with the latest wall time.
import { Columns } from './columns.ts';
import { type Mark, Points, type Range } from './points.ts';
import { type AttemptPoints, pickLive } from './repeated-steps.ts';

interface Writer {
  points: Points;
  mark: Mark;
  merged: number;
}

export class ConcurrentWriters {
  private readonly columns = new Columns();
  private writers = new Map<Columns, Writer>();

  /** Only the merged points from the lowest new step on are redone, unless a writer lost points or left. */
  merge(attempts: AttemptPoints[]): AttemptPoints {
    const before = this.writers;
    this.writers = new Map(attempts.map(({ columns }) => [columns, before.get(columns) ?? newWriter()]));
    // A purge that applies to every writer is applied by the caller, so that the merged points need not be redone.
    const purgedFromStep = Math.max(...attempts.map((attempt) => attempt.purgedFromStep));
    for (const attempt of attempts) {
      const own = attempt.purgedFromStep === purgedFromStep ? { ...attempt, purgedFromStep: Infinity } : attempt;
      this.writers.get(attempt.columns)!.points.replace(pickLive([own]).ranges);
    }

    const mustStartOver = [...before].some(([key, old]) => !this.writers.has(key) || old.mark.valid < old.merged);
    if (mustStartOver) this.columns.truncate(0);
    const candidates = new Columns();
    let lowestStep = Infinity;
    for (const writer of this.writers.values()) {
      writer.points.scan(mustStartOver ? 0 : writer.merged, writer.points.length, (chunk, from, to) => {
        for (let at = from; at < to; at++) {
          candidates.append(chunk.steps[at]!, chunk.walls[at]!, chunk.values[at]!);
          lowestStep = Math.min(lowestStep, chunk.steps[at]!);
        }
      });
      writer.merged = writer.mark.valid = writer.points.length;
    }

    const { columns } = this;
    const rewrittenFrom = columns.indexOfStep(lowestStep, 0, columns.length);
    copy({ columns, from: rewrittenFrom, to: columns.length }, candidates);
    columns.truncate(rewrittenFrom);
    appendLatestPerStep(candidates, columns);
    const resumes = attempts.some((attempt) => attempt.resumes);
    return { columns, breaks: [], resumes, purgedFromStep, rewrittenFrom };
  }
}

function newWriter(): Writer {
  const points = new Points();
  return { points, mark: points.mark(), merged: 0 };
}

function copy({ columns, from, to }: Range, into: Columns): void {
  for (let at = from; at < to; at++) into.append(columns.stepAt(at), columns.wallAt(at), columns.valueAt(at));
}

function appendLatestPerStep(candidates: Columns, into: Columns): void {
  // An Array, since its sort is near linear on the ascending stretches that each writer gives.
  const order = Array.from({ length: candidates.length }, (_, index) => index);
  order.sort((a, b) => candidates.stepAt(a) - candidates.stepAt(b));
  let best = order[0] ?? 0;
  for (const [position, at] of order.entries()) {
    if (candidates.stepAt(at) !== candidates.stepAt(best) || isLater(candidates, at, best)) best = at;
    const next = order[position + 1];
    if (next === undefined || candidates.stepAt(next) !== candidates.stepAt(at)) {
      into.append(candidates.stepAt(best), candidates.wallAt(best), candidates.valueAt(best));
    }
  }
}

/** A tie goes by value, so that the result does not depend on which file was read first. */
function isLater(points: Columns, a: number, b: number): boolean {
  if (points.wallAt(a) !== points.wallAt(b)) return points.wallAt(a) > points.wallAt(b);
  return Number.isNaN(points.valueAt(a)) || points.valueAt(a) > points.valueAt(b);
}
