import { largest, mean, median } from '../analysis/numbers/robust.ts';
import type { JobNode, MemoryFloor, MemoryPool, PoolHistory } from '../model/hardware.ts';
import { isAlive } from '../model/verdict.ts';
import { formatBytes, formatBytesOf, formatClock } from '../wording/quantities.ts';
import type { Rule } from './rule.ts';

const PARTS = 6;
const FEWEST_FLOORS = 2 * PARTS;
const SHORTEST_SEC = 230;
const LEAST_GROWTH_OF_LIMIT = 0.01;
/** A cache also grows, but ever more slowly or in a few large steps. */
const LEAST_PART_SHARE = 0.25;
const LEAST_LATE_SHARE = 0.75;
/** A trend is followed for at most this many times as long as it has been seen. */
const FURTHEST_AHEAD = 12;
/** A cache, or a loader's workers, grow steadily through the first epoch too, and usually fit. */
const LEAST_USED_SHARE = 0.8;
/** Use that has come down from about this height before will do so again. */
const SAME_HEIGHT_OF_LIMIT = 0.02;

const LEAK = 'Save a checkpoint, and look for a list or cache that grows, also in the data loader.';

const WORDS: Record<MemoryPool, { name: string; action: string }> = {
  ram: { name: 'RAM', action: LEAK },
  cgroup: { name: "the job's memory allowance", action: LEAK },
  shared: { name: 'shared memory', action: 'Use fewer loader workers, release their batches, or enlarge /dev/shm.' },
};

interface Shortage {
  node: JobNode;
  history: PoolHistory;
  bytesPerSec: number;
  leftSec: number;
}

export const hostMemory: Rule = {
  code: 'host_memory',
  judge({ speed, stepsLeft, secPerStepAhead }, liveness, { nodes }) {
    if (!isAlive(liveness.state)) return 'the job is not running';
    const own = nodes.filter(({ isJobs, state }) => isJobs && state === 'live');
    if (!own.some(({ memory }) => memory?.some(({ floors }) => floors.length >= FEWEST_FLOORS)))
      return "it takes 4 minutes of readings of the job's host: on its node, or from trainwatch probe";
    if (speed && !speed.isSteady) return 'the speed has not settled yet';
    const endSec = stepsLeft === undefined || secPerStepAhead === undefined ? Infinity : stepsLeft * secPerStepAhead;
    const [soonest] = own
      .flatMap((node) => (node.memory ?? []).flatMap((history) => shortageOf(node, history) ?? []))
      .sort((a, b) => a.leftSec - b.leftSec);
    if (!soonest || soonest.leftSec >= endSec) return [];
    const { node, history, bytesPerSec, leftSec } = soonest;
    const { name, action } = WORDS[history.pool];
    const use = `${formatBytesOf(history.usedBytes, history.limitBytes)} is used, growing by ${formatBytes(60 * bytesPerSec)} a minute`;
    const evidence = `${name}${node.isLocal ? '' : ` on ${node.name}`} will run out in about ${formatClock(leftSec)} at this rate: ${use}`;
    return [{ severity: 'warning', host: node.name, evidence, action }];
  },
};

/** Over all the readings, and over their last half, quarter and so on, since a leak can start late. */
function shortageOf(node: JobNode, history: PoolHistory): Shortage | undefined {
  const { floors, usedBytes, limitBytes } = history;
  if (usedBytes < LEAST_USED_SHARE * limitBytes) return undefined;
  for (let count = floors.length; count >= FEWEST_FLOORS; count >>= 1) {
    const recent = floors.slice(-count);
    const seenSec = recent.at(-1)!.timeSec - recent[0]!.timeSec;
    const bytesPerSec = seenSec < SHORTEST_SEC ? undefined : steadyGrowth(recent, limitBytes);
    if (bytesPerSec === undefined || !outgrowsThePast(history, count, bytesPerSec)) continue;
    const leftSec = Math.max(0, limitBytes - usedBytes) / bytesPerSec;
    if (leftSec <= FURTHEST_AHEAD * seenSec) return { node, history, bytesPerSec, leftSec };
  }
  return undefined;
}

/** Whether the last `count` floors are neither one more tooth of a sawtooth nor the tail of a rise that is fading. */
function outgrowsThePast({ floors, limitBytes }: PoolHistory, count: number, bytesPerSec: number): boolean {
  const earlier = floors.slice(0, -count);
  if (earlier.length < FEWEST_FLOORS) return true;
  if (floors.at(-1)!.bytes < largest(earlier.map(({ bytes }) => bytes)) + SAME_HEIGHT_OF_LIMIT * limitBytes)
    return false;
  const [from, to] = [earlier.at(-count) ?? earlier[0]!, earlier.at(-1)!];
  return bytesPerSec >= (LEAST_LATE_SHARE * (to.bytes - from.bytes)) / (to.timeSec - from.timeSec);
}

/** Bytes a second, if the use rises through every part without levelling off. */
function steadyGrowth(floors: readonly MemoryFloor[], limitBytes: number): number | undefined {
  const edge = (part: number): number => Math.floor((part * floors.length) / PARTS);
  const parts = Array.from({ length: PARTS }, (_, part) => floors.slice(edge(part), edge(part + 1)));
  const levels = parts.map((part) => median(part.map(({ bytes }) => bytes)));
  const times = parts.map((part) => mean(part.map(({ timeSec }) => timeSec)));
  const rateOver = (from: number, to: number): number => (levels[to]! - levels[from]!) / (times[to]! - times[from]!);
  const rate = rateOver(0, PARTS - 1);
  const isLarge = levels.at(-1)! - levels[0]! >= LEAST_GROWTH_OF_LIMIT * limitBytes;
  const isSteady = levels.slice(1).every((_, at) => rateOver(at, at + 1) >= LEAST_PART_SHARE * rate);
  const keepsUp = rateOver(PARTS - 3, PARTS - 1) >= LEAST_LATE_SHARE * rateOver(0, 2);
  return isLarge && isSteady && keepsUp ? rate : undefined;
}
