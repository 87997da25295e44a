// Where a series holds NaN or an infinity.
import { Blocks } from '../../store/blocks.ts';
import type { Points } from '../../store/points.ts';
import { Scratch } from '../numbers/scratch.ts';

/** Non-finite points in a row. */
export interface NonFiniteGap {
  firstStep: number;
  lastStep: number;
  count: number;
  value: number;
}

export interface NonFiniteHistory {
  /** The gap that the series ends in. */
  ongoing?: NonFiniteGap;
  /** Those it came back from. */
  past: NonFiniteGap[];
  wasEverFinite: boolean;
}

export class NonFiniteTracker {
  private readonly blocks = new Blocks<[from: number, to: number][]>();

  update(points: Points): NonFiniteHistory {
    const runs: [number, number][] = [];
    for (const [from, to] of this.blocks
      .summaries(points, 0, points.length, (from, to) => runsIn(points, from, to))
      .flat()) {
      if (runs.at(-1)?.[1] === from) runs.at(-1)![1] = to;
      else runs.push([from, to]);
    }
    const gaps = runs.map(([from, to]) => ({
      firstStep: points.stepAt(from),
      lastStep: points.stepAt(to - 1),
      count: to - from,
      value: points.valueAt(to - 1),
    }));
    const ongoing = runs.at(-1)?.[1] === points.length ? gaps.pop() : undefined;
    return { ongoing, past: gaps, wasEverFinite: ongoing?.count !== points.length };
  }
}

const scratch = new Scratch();

function runsIn(points: Points, from: number, to: number): [number, number][] {
  const runs: [number, number][] = [];
  const values = points.values(from, to, scratch.of(to - from));
  for (let at = 0; at < values.length; at++) {
    if (Number.isFinite(values[at])) continue;
    if (runs.at(-1)?.[1] === from + at) runs.at(-1)![1]++;
    else runs.push([from + at, from + at + 1]);
  }
  return runs;
}
