// The shape of a loss curve: its jumps, and its level now against its best.

import { clamp } from '../../model/clamp.ts';
import { Blocks } from '../../store/blocks.ts';
import type { Points } from '../../store/points.ts';
import { latestFinite } from '../metrics/metric.ts';
import { finiteMedian, median, noiseOf } from '../numbers/robust.ts';
import { Scratch } from '../numbers/scratch.ts';
import { freshStartsIn } from './fresh-starts.ts';
import { type Jump, jumpsIn } from './loss-jumps.ts';

/** The median of some consecutive points. */
export interface Level {
  firstIndex: number;
  firstStep: number;
  value: number;
}

export interface LossHistory {
  count: number;
  /** Ratios mean nothing for a loss that reaches zero or below. */
  isPositive: boolean;
  /** The noise of its logarithm, lately. */
  noise: number;
  first: number;
  jumps: Jump[];
  /**
   * Since the training last began from scratch, oldest first. The newest are of `levelPoints` points each; long ago,
   * only the lowest of each block is kept.
   */
  levels: Level[];
  levelPoints: number;
}

const WIDEST_LEVEL = 16;
/** Every level is kept for this many of the newest blocks. */
const FINE_BLOCKS = 8;
const NOISE_POINTS = 200;

interface Block {
  from: number;
  to: number;
  jumps: Jump[];
  /** Kept only while it is among the newest. */
  levels?: Level[];
  lowest?: Level;
  isPositive: boolean;
}

const scratch = new Scratch();

export class LossTracker {
  private readonly blocks = new Blocks<Block>();

  update(points: Points): LossHistory {
    const { length } = points;
    const levelPoints = clamp(Math.floor(length / 20), 2, WIDEST_LEVEL);
    const blocks = this.blocks.summaries(points, 0, length, (from, to): Block => {
      const values = points.values(from, to, scratch.of(to - from));
      const lowest = lowestLevel(points, values, from, levelPoints);
      return { from, to, lowest, isPositive: !hasNegative(values), jumps: jumpsIn(points, from, to) };
    });
    for (const [at, block] of blocks.entries())
      block.levels =
        at < blocks.length - FINE_BLOCKS ? undefined : (block.levels ?? levelsIn(points, block, levelPoints));
    const recentLogs = latestFinite(points, NOISE_POINTS).map(Math.log);
    const startIndex = freshStartsIn(points).at(-1)?.index ?? 0;
    return {
      count: length,
      isPositive: blocks.every((block) => block.isPositive),
      noise: noiseOf(recentLogs.filter(Number.isFinite)),
      first: median(points.values(0, Math.min(length, 3)).filter(Number.isFinite)),
      jumps: blocks.flatMap((block) => block.jumps),
      levels: blocks
        .flatMap((block) => block.levels ?? block.lowest ?? [])
        .filter(({ firstIndex }) => firstIndex >= startIndex),
      levelPoints,
    };
  }
}

function hasNegative(values: Float64Array): boolean {
  for (let at = 0; at < values.length; at++) if (values[at]! < 0) return true;
  return false;
}

const levelAt = (points: Points, firstIndex: number, value: number): Level => ({
  firstIndex,
  firstStep: points.stepAt(firstIndex),
  value,
});

/** Counted from the end, so that the newest level is a whole one. */
function levelsIn(points: Points, { from, to }: Block, size: number): Level[] {
  const values = points.values(from, to);
  const levels: Level[] = [];
  for (let at = values.length % size; at < values.length; at += size)
    levels.push(levelAt(points, from + at, finiteMedian(values, at, at + size)));
  return levels.filter(({ value }) => value > 0);
}

/** The lowest of `levelsIn`. A median is worked out only if half its values are below the lowest so far. */
function lowestLevel(points: Points, values: Float64Array, from: number, size: number): Level | undefined {
  let [lowest, lowestAt] = [Infinity, -1];
  // From the end, where a falling loss is lowest. Among equals the first counts.
  for (let at = values.length - size; at >= 0; at -= size) {
    let above = 0;
    for (let each = at; each < at + size; each++) above += +(values[each]! > lowest) & +(values[each]! < Infinity);
    if (above > size / 2) continue;
    const value = finiteMedian(values, at, at + size);
    if (value > 0 && value <= lowest) [lowest, lowestAt] = [value, at];
  }
  return lowestAt < 0 ? undefined : levelAt(points, from + lowestAt, lowest);
}
