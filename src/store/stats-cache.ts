// Statistics and outlines for the screen, cached so that new points never cause a pass over a long history.
import type { SparklineBuckets, Summary, Window } from '../model/stats.ts';
import type { Chunk } from './chunk.ts';
import { type Accumulator, Fold } from './fold.ts';
import { Moments } from './moments.ts';
import type { Points } from './points.ts';
import { Sketch } from './sketch.ts';
import { SparklineBuilder } from './sparkline-builder.ts';
import { keepFinite, summarize } from './summarize.ts';

/** A whole run longer than this gets its percentiles from a sketch. */
const EXACT_POINTS = 10_000;

interface SeriesStats {
  summary: Summary;
  outline: SparklineBuckets;
}

export class StatsCache {
  private readonly latest = new WeakMap<Points, { revision: number; window: Window; digest: SeriesStats }>();
  private readonly wholeRuns = new WeakMap<Points, Fold<WholeRun>>();

  of(points: Points, window: Window): SeriesStats {
    const cached = this.latest.get(points);
    if (cached?.revision === points.revision && cached.window === window) return cached.digest;
    const start = windowStart(points, window);
    const isFolded = window === 'all' && (points.length > EXACT_POINTS || points.isCondensed(0, points.length));
    const digest = isFolded ? this.wholeRun(points).state.digest() : exactDigest(points, start);
    this.latest.set(points, { revision: points.revision, window, digest });
    return digest;
  }

  /** Call before old points are condensed, to keep the whole run's statistics exact. */
  count(points: Points): void {
    this.wholeRun(points).catchUp();
  }

  private wholeRun(points: Points): Fold<WholeRun> {
    const fold = this.wholeRuns.get(points) ?? new Fold(points, () => new WholeRun());
    this.wholeRuns.set(points, fold);
    return fold;
  }
}

export function windowStart(points: Points, window: Window): number {
  return window === 'all' ? 0 : Math.max(0, points.length - window);
}

function exactDigest(points: Points, from: number): SeriesStats {
  const values = points.values(from, points.length);
  const sparkline = new SparklineBuilder();
  sparkline.add(values);
  const rough = points.isCondensed(from, points.length) && { approximate: true, isRough: true };
  return { outline: sparkline.outline(), summary: { ...summarize(values), ...rough } };
}

class WholeRun implements Accumulator<WholeRun> {
  constructor(
    private count = 0,
    private isRough = false,
    private readonly moments = new Moments(),
    private readonly sketch = new Sketch(),
    private readonly sparkline = new SparklineBuilder(),
  ) {}

  add(chunk: Chunk, from: number, to: number): void {
    const values = chunk.values.slice(from, to);
    this.count += values.length;
    this.isRough ||= chunk.isResampled ?? false;
    this.sparkline.add(values);
    const finite = keepFinite(values);
    this.moments.add(finite);
    this.sketch.add(finite);
  }

  copy(): WholeRun {
    return new WholeRun(this.count, this.isRough, this.moments.copy(), this.sketch.copy(), this.sparkline.copy());
  }

  digest(): SeriesStats {
    const { count, mean, min, max, std } = this.moments;
    const estimate = (percent: number): number => Math.min(max, Math.max(min, this.sketch.percentile(percent)));
    const stats = count === 0 ? undefined : { mean, min, max, std, t95: estimate(95), t99: estimate(99) };
    return {
      summary: {
        count: this.count,
        nonFinite: this.count - count,
        stats,
        approximate: min < max,
        ...(this.isRough && { isRough: true }),
      },
      outline: this.sparkline.outline(),
    };
  }
}
