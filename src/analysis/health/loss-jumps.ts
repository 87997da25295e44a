// Finds where a loss leaps above its own recent level and noise. Whether that matters is for a rule to say.
import type { Points } from '../../store/points.ts';
import { median, noiseOf } from '../numbers/robust.ts';

const BASELINE_POINTS = 24;
const FEWEST_BASELINE_POINTS = 10;
const NOISE_POINTS = 96;
const RECOVERY_POINTS = 60;
/** Low enough to catch a spike's lesser kin too, which show whether such jumps are this loss's habit. */
const LEAST_SIGMAS = 4;
const LEAST_RATIO = 1.15;

export interface Jump {
  index: number;
  step: number;
  baseline: number;
  peak: number;
  /** The size of the jump in units of the loss's noise, on a logarithmic scale. */
  sigmas: number;
  /** How many points it took to come half-way back. Missing if it has not. */
  recoveryPoints?: number;
}

export function jumpsIn(points: Points, from: number, to: number): Jump[] {
  const first = Math.max(0, from - NOISE_POINTS);
  const logs = Array.from(points.values(first, Math.min(points.length, to + RECOVERY_POINTS)), Math.log);
  const usable = (start: number, end: number): number[] => logs.slice(Math.max(0, start), end).filter(Number.isFinite);
  const jumps: Jump[] = [];
  let [level, sigma] = [Number.NaN, 0];
  for (let at = FEWEST_BASELINE_POINTS, refreshAt = at; at < to - first; at++) {
    if (at >= refreshAt) {
      // The lower of the two, since early on the loss falls too fast for a long median to keep up.
      level = Math.min(median(usable(at - BASELINE_POINTS, at)), median(usable(at - BASELINE_POINTS / 3, at)) + sigma);
      sigma = noiseOf(usable(at - NOISE_POINTS, at));
      refreshAt = at + BASELINE_POINTS / 3;
    }
    if (!(logs[at]! > level + Math.max(LEAST_SIGMAS * sigma, Math.log(LEAST_RATIO))) || logs[at] === Infinity) continue;
    const { peak, recoveryPoints } = follow(logs, at, level);
    if (first + at >= from) {
      const sizes = { baseline: Math.exp(level), peak: Math.exp(peak), sigmas: (peak - level) / sigma };
      jumps.push({ index: first + at, step: points.stepAt(first + at), ...sizes, recoveryPoints });
    }
    // On to where it is back at its level, or has settled at a new one.
    const limit = at + RECOVERY_POINTS;
    while (at < limit && logs[at + 1]! > level + Math.max(2 * sigma, Math.log(LEAST_RATIO) / 2)) at++;
  }
  return jumps;
}

function follow(logs: number[], start: number, level: number): { peak: number; recoveryPoints?: number } {
  let peak = logs[start]!;
  for (let at = start + 1; at < Math.min(logs.length, start + RECOVERY_POINTS); at++) {
    if (!Number.isFinite(logs[at])) continue;
    peak = Math.max(peak, logs[at]!);
    if (Math.exp(logs[at]!) < (Math.exp(peak) + Math.exp(level)) / 2) return { peak, recoveryPoints: at - start };
  }
  return { peak };
}
