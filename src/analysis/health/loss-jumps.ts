// Finds where a loss leaps above its own recent level. Whether that matters is for a rule to say.

import { clamp } from '../../model/clamp.ts';
import type { Points } from '../../store/points.ts';
import { finiteMedian, noiseOf } from '../numbers/robust.ts';
import { Scratch } from '../numbers/scratch.ts';

const BASELINE_POINTS = 9;
const FEWEST_POINTS_BEFORE = 10;
const HISTORY_POINTS = 256;
const RECOVERY_POINTS = 60;
const LEAST_LOG_RATIO = Math.log(1.4);
/** A rise is usual if it comes once in this many points, or three times: two nearby spikes do not hide a third. */
const POINTS_PER_USUAL_RISE = 50;
/** Smaller jumps are not kept, since a noisy loss has very many. */
const LEAST_USUAL_RISES = 3;
const NOISE_POINTS = 30;
const ROUNDING = 1e-9;

export interface Jump {
  index: number;
  step: number;
  baseline: number;
  peak: number;
  /** The ratio by which the loss rises now and then around here, this jump aside. */
  usualRiseRatio: number;
  /** Of the loss's logarithm around here. */
  noise: number;
  /** How many points it took to come half-way back. Missing if it has not. */
  recoveryPoints?: number;
}

const [valueScratch, riseScratch] = [new Scratch(), new Scratch()];

export function jumpsIn(points: Points, from: number, to: number): Jump[] {
  return from >= HISTORY_POINTS && isTooFlatForJumps(surroundings(points, from, to))
    ? []
    : searchForJumps(points, from, to);
}

function surroundings(points: Points, from: number, to: number): Float64Array {
  const [first, last] = [Math.max(0, from - HISTORY_POINTS), Math.min(points.length, to + RECOVERY_POINTS)];
  return points.values(first, last, valueScratch.of(last - first));
}

/**
 * Whether even a rise from the lowest value to the highest would be no jump. The history of any point holds three whole
 * quarters of `HISTORY_POINTS`, so its usual rise is at least the smallest of the quarters' highest rises.
 */
function isTooFlatForJumps(values: Float64Array): boolean {
  let [low, high] = [Math.min(values[0]!, values[1]!), Math.max(values[0]!, values[1]!)];
  let [leastUsualRise, highestRise] = [Infinity, 1];
  for (let at = 2; at < values.length; at++) {
    const value = values[at]!;
    if (Number.isNaN(value)) return false;
    if (value < low) low = value;
    if (value > high) high = value;
    const rise = Math.min(value / values[at - 1]!, value / values[at - 2]!);
    if (rise > highestRise) highestRise = rise;
    if ((at + 1) % (HISTORY_POINTS / 4) > 0) continue;
    leastUsualRise = Math.min(leastUsualRise, highestRise);
    highestRise = 1;
  }
  const leastJump = Math.max(Math.exp(LEAST_LOG_RATIO), 1 + LEAST_USUAL_RISES * (leastUsualRise - 1));
  return low > 0 && high / low < leastJump * (1 - ROUNDING);
}

export function searchForJumps(points: Points, from: number, to: number): Jump[] {
  const first = Math.max(0, from - HISTORY_POINTS);
  const logs = surroundings(points, from, to);
  for (let at = 0; at < logs.length; at++) logs[at] = Math.log(logs[at]!);
  const rises = risesOf(logs);
  const jumps: Jump[] = [];
  for (let at = Math.max(FEWEST_POINTS_BEFORE, from - first - RECOVERY_POINTS); at < to - first; at++) {
    if (rises[at]! <= LEAST_LOG_RATIO / 4 || !mayBeJump(logs, at)) continue;
    const level = finiteMedian(logs, at - BASELINE_POINTS, at);
    if (!(logs[at]! > level + LEAST_LOG_RATIO)) continue;
    const { start, peak, end } = follow(logs, at, level);
    const usualRiseRatio = Math.exp(usualRise(rises, at, end));
    if (first + at >= from && Math.exp(peak - level) - 1 >= LEAST_USUAL_RISES * (usualRiseRatio - 1)) {
      jumps.push({
        index: first + start,
        step: points.stepAt(first + start),
        baseline: Math.exp(level),
        peak: Math.exp(peak),
        usualRiseRatio,
        noise: noiseOf(logs.slice(Math.max(0, at - NOISE_POINTS), at + NOISE_POINTS).filter(Number.isFinite)),
        recoveryPoints: end && end - start,
      });
    }
    at = end ?? at + BASELINE_POINTS;
  }
  return jumps;
}

/** Whether half the points of its baseline are far enough below it. Counting is much cheaper than their median. */
function mayBeJump(logs: Float64Array, at: number): boolean {
  let near = 0;
  for (let before = at - BASELINE_POINTS; before < at; before++)
    near += +(logs[before]! + LEAST_LOG_RATIO >= logs[at]!) & +(logs[before]! < Infinity);
  return near <= BASELINE_POINTS / 2;
}

/** How far each point is above the higher of the two before it, so that the way out of a dip is no rise. */
function risesOf(logs: Float64Array): Float64Array {
  const rises = riseScratch.of(logs.length).fill(0, 0, 1);
  for (let at = 1; at < logs.length; at++) {
    const rise = logs[at]! - Math.max(logs[at - 1]!, at > 1 ? logs[at - 2]! : -Infinity);
    rises[at] = Number.isFinite(rise) ? Math.max(0, rise) : 0;
  }
  return rises;
}

/** The size of rise that is usual around the jump from `start` to `end`, without that jump's own rises. */
function usualRise(rises: Float64Array, start: number, end = Infinity): number {
  const [from, to] = [Math.max(0, start - HISTORY_POINTS), Math.min(rises.length, start + RECOVERY_POINTS)];
  let [highest, second, third] = [0, 0, 0];
  for (let at = from; at < to; at++) {
    const rise = rises[at]!;
    if (rise <= third || (at >= start - 1 && at < end)) continue;
    third = Math.min(second, rise);
    second = Math.max(second, Math.min(highest, rise));
    highest = Math.max(highest, rise);
  }
  const count = start - 1 - from + Math.max(0, to - end);
  return [highest, second, third][clamp(Math.ceil(count / POINTS_PER_USUAL_RISE), 1, 3) - 1]!;
}

/** `end` is the first point that is half-way back. */
function follow(logs: Float64Array, from: number, level: number): { start: number; peak: number; end?: number } {
  let [start, peak] = [from, logs[from]!];
  for (let at = from + 1; at < Math.min(logs.length, from + RECOVERY_POINTS); at++) {
    const log = logs[at]!;
    if (!Number.isFinite(log)) continue;
    // If a spike follows the small rise at an epoch's start, it begins where it exceeds that rise.
    if (log - peak > peak - level) start = at;
    peak = Math.max(peak, log);
    if (Math.exp(log) < (Math.exp(peak) + Math.exp(level)) / 2) return { start, peak, end: at };
  }
  return { start, peak };
}
