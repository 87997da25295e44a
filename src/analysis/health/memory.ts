// A job's memory use: its peak, and its floor over time.

import type { Points } from '../../store/points.ts';
import type { Metric } from '../metrics/metric.ts';
import { latestFinite } from '../metrics/metric.ts';
import { largest, noiseOf, quantile } from '../numbers/robust.ts';
import { varyingBatch } from '../speed/work.ts';

const PARTS = 6;
const POINTS_PER_PART = 64;
const PEAK_POINTS = 100;
/** Without a unit in its name, a figure this large can only be bytes. */
const SURELY_BYTES = 1e6;

/** A stretch of one memory series, in equal parts. */
export interface MemoryTrend {
  label: string;
  unitBytes?: number;
  /** Each part's low end, since a leak lifts the floor while the peaks come and go. */
  floors: number[];
  /** How much it differs from one point to the next, lately. */
  noise: number;
  firstStep: number;
  lastStep: number;
  /** The first step at which the floor has clearly left its first value. */
  onsetStep: number;
}

const memoryMetrics = (metrics: readonly Metric[]): Metric[] =>
  metrics.filter(
    ({ role, isSecondary, isEvaluation, series }) =>
      role === 'memory' && !isSecondary && !isEvaluation && series.points.length > 0,
  );

export function unitBytesOf({ unitBytes, series: { points } }: Metric): number | undefined {
  return unitBytes ?? (points.valueAt(points.length - 1) > SURELY_BYTES ? 1 : undefined);
}

/** The highest recent figure of any memory series whose unit is known. The host's counts only when it is alone. */
export function peakMemoryBytes(metrics: readonly Metric[]): number | undefined {
  const known = memoryMetrics(metrics).filter((metric) => unitBytesOf(metric) !== undefined);
  const onDevice = known.filter(({ label }) => !/host|cpu|rss|\bram\b|sys/i.test(label));
  const peaks = (onDevice.length > 0 ? onDevice : known).map(
    (metric) => largest(latestFinite(metric.series.points, PEAK_POINTS)) * unitBytesOf(metric)!,
  );
  return Number.isFinite(largest(peaks)) ? largest(peaks) : undefined;
}

/** Over the current attempt after `afterStep`, and over its last half and quarter, since a leak can start late. */
export function memoryTrends(metrics: readonly Metric[], afterStep: number): MemoryTrend[] {
  const batchAt = varyingBatch(metrics);
  return memoryMetrics(metrics)
    .slice(0, 8)
    .flatMap((metric) => {
      const { points, restarts } = metric.series;
      const warm = points.indexOfStep(afterStep, restarts.at(-1)?.index);
      const start = batchAt ? firstAtFullBatch(points, warm, batchAt) : warm;
      const starts = [1, 2, 4].map((divisor) => points.length - Math.floor((points.length - start) / divisor));
      const isLongEnough = (from: number): boolean => points.length - from >= 2 * PARTS;
      return starts
        .filter(isLongEnough)
        .map((from) => ({ label: metric.label, unitBytes: unitBytesOf(metric), ...trendOf(points, from, start) }));
    });
}

/** Memory grows with the batch, so only the time since the batch last grew says anything of a leak. */
function firstAtFullBatch(points: Points, from: number, batchAt: (step: number) => number): number {
  const full = batchAt(points.stepAt(points.length - 1));
  return points.firstIndexWhere((at) => batchAt(points.stepAt(at)) >= full, from);
}

function trendOf(points: Points, from: number, attemptStart: number): Omit<MemoryTrend, 'label' | 'unitBytes'> {
  const partPoints = (points.length - from) / PARTS;
  const floorAt = (start: number, span: number): number => {
    const count = Math.min(POINTS_PER_PART, Math.floor(span));
    const values = Array.from({ length: count }, (_, at) => points.valueAt(Math.floor(start + (at * span) / count)));
    return quantile(values.filter(Number.isFinite), 0.25);
  };
  const floors = Array.from({ length: PARTS }, (_, part) => floorAt(from + part * partPoints, partPoints));

  // The growth is followed back along its slope to the level that the attempt began at.
  const slope = (floors.at(-1)! - floors[PARTS / 2]!) / ((PARTS / 2 - 1) * partPoints);
  const firstFloor = floorAt(attemptStart, Math.min(partPoints, 16));
  const onset = points.length - 0.75 * partPoints - (floors.at(-1)! - firstFloor) / slope;
  const onsetIndex = Math.round(Math.max(attemptStart, Math.min(points.length - 1, onset || 0)));
  return {
    floors,
    noise: noiseOf(latestFinite(points, Math.min(points.length - from, POINTS_PER_PART))),
    firstStep: points.stepAt(from),
    lastStep: points.stepAt(points.length - 1),
    onsetStep: points.stepAt(onsetIndex),
  };
}
