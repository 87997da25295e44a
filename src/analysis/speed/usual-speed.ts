// The speed that each sample should have had, and which samples stand out from it.
import { noiseOf, quantile } from '../numbers/robust.ts';
import { Scratch } from '../numbers/scratch.ts';
import type { SampleColumns } from './samples.ts';

const OUTLIER_SIGMAS = 5;
const LEAST_OUTLIER_EXCESS = 0.04;
const LEVEL_SAMPLES = 16;
/** This many slow samples in a row are a new speed, unless the old one is back within an episode's length. */
const NEW_LEVEL_SAMPLES = 4;
const LONGEST_EPISODE_STEPS = 20;
/** In normal noise, the 10% and 35% quantiles are this many deviations apart. */
const FAST_SIDE_SIGMAS = 0.896;

interface Usual {
  /** The sample's position. */
  at: number;
  sec: number;
  isOutlier: boolean;
  /** One of several slow samples in a row, after which the speed came back, as when a profiler was on. */
  isInEpisode: boolean;
}

const [logScratch, usualScratch] = [new Scratch(), new Scratch()];

/** The median of the latest usual logarithms. It is worked out only when asked for, since most samples cannot stand out. */
class RunningMedian {
  private count = 0;
  private readonly usual: Float64Array;
  /** How many samples `known` goes by. */
  private knownCount = 0;

  constructor(
    private known: number,
    most: number,
  ) {
    this.usual = usualScratch.of(most);
  }

  get log(): number {
    const count = this.count - (this.count % (LEVEL_SAMPLES / 2));
    if (count > this.knownCount) this.known = quantile(this.usual, 0.5, Math.max(0, count - LEVEL_SAMPLES), count);
    this.knownCount = count;
    return this.known;
  }

  add(log: number): void {
    this.usual[this.count++] = log;
  }
}

/** For the samples that stand out, and for those whose positions are `wanted`. In order. */
export function usualSpeeds(samples: SampleColumns, wanted: ReadonlyMap<number, unknown>): Usual[] {
  const { sec } = samples;
  let [fastestSec, slowestSec] = [Infinity, 0];
  for (let at = 0; at < sec.length; at++) {
    if (sec[at]! < fastestSec) fastestSec = sec[at]!;
    if (sec[at]! > slowestSec) slowestSec = sec[at]!;
  }
  if (wanted.size === 0 && slowestSec <= (1 + LEAST_OUTLIER_EXCESS) * fastestSec) return [];

  const logs = logScratch.of(sec.length);
  for (let at = 0; at < sec.length; at++) logs[at] = Math.log(sec[at]!);
  const sigma = noiseWithoutPauses(logs);
  const threshold = Math.max(OUTLIER_SIGMAS * sigma, LEAST_OUTLIER_EXCESS);
  const leastSlowLog = Math.log(fastestSec) + threshold;
  const firstLog = Math.min(quantile(logs, 0.3, 0, LEVEL_SAMPLES) + 0.5 * sigma, quantile(logs, 0.5, 0, LEVEL_SAMPLES));
  let level = new RunningMedian(firstLog, sec.length);
  let run: SlowRun = { kind: 'blip', end: 0 };
  const found: Usual[] = [];
  for (let at = 0; at < logs.length; at++) {
    const log = logs[at]!;
    if (at >= run.end && log > leastSlowLog && log > level.log + threshold) {
      run = slowRun(samples, at, Math.exp(level.log + threshold));
      if (run.kind === 'new speed')
        level = new RunningMedian(quantile(logs, 0.4, at, at + NEW_LEVEL_SAMPLES), sec.length);
    }
    const isOutlier = log > leastSlowLog && log > level.log + threshold;
    const isInEpisode = at < run.end && run.kind === 'episode';
    if (isOutlier || isInEpisode || (wanted.size > 0 && wanted.has(at)))
      found.push({ at, sec: Math.exp(level.log), isOutlier, isInEpisode });
    if (!isOutlier) level.add(log);
  }
  return found;
}

/** Pauses only ever add, so the fast side of the spread shows the noise even when every other sample holds one. */
function noiseWithoutPauses(logs: Float64Array): number {
  if (logs.length < LEVEL_SAMPLES) return noiseOf(logs);
  return Math.min(noiseOf(logs), (1.5 * (quantile(logs, 0.35) - quantile(logs, 0.1))) / FAST_SIDE_SIGMAS);
}

interface SlowRun {
  kind: 'blip' | 'episode' | 'new speed';
  /** Samples before this need no second look. */
  end: number;
}

function slowRun({ sec, steps }: SampleColumns, start: number, slowSec: number): SlowRun {
  const limit = Math.min(sec.length, start + LONGEST_EPISODE_STEPS);
  let end = start + 1;
  let slowSteps = steps[start]!;
  while (end < limit && sec[end]! > slowSec) slowSteps += steps[end++]!;
  const lasts = end === sec.length || slowSteps >= LONGEST_EPISODE_STEPS;
  if (lasts && end - start >= NEW_LEVEL_SAMPLES) return { kind: 'new speed', end: start + 1 };
  return { kind: !lasts && end - start >= NEW_LEVEL_SAMPLES - 1 ? 'episode' : 'blip', end };
}
