import type { Points } from '../../store/points.ts';
import { axisMetric } from '../metrics/axis.ts';
import type { Metric } from '../metrics/metric.ts';
import { type Sample, type SampleColumns, sampleAt } from './samples.ts';

/** One job can evaluate on many sets, each logged as it ends. */
const MOST_SERIES = 12;
/** Metrics logged together are written a moment apart, in either order. */
const NEAR_SHARE = 0.05;

export interface Evaluation {
  /** Whether its time is inside the sample's interval, rather than at one of the ends. */
  isInside: boolean;
  /** From its end to the end of the interval, when it is known to have run before any of the interval's steps. */
  trainingSec?: number;
}

/** When a job evaluated, going by when it logged evaluation metrics. */
export class Evaluations {
  private readonly series: Points[];
  private readonly training?: Points;

  constructor(metrics: readonly Metric[]) {
    const evaluating = metrics.filter(
      ({ isEvaluation, isSecondary, role }) => isEvaluation && !isSecondary && role !== 'copy',
    );
    this.series = evaluating.slice(0, MOST_SERIES).map(({ series }) => series.points);
    this.training = axisMetric(metrics)?.series.points;
  }

  /** The evaluation that may have lengthened each sample, by the sample's position. */
  near(samples: SampleColumns): Map<number, Evaluation> {
    const found = new Map<number, Evaluation>();
    const { step, steps, wallSec, sec } = samples;
    for (const points of sec.length > 0 ? this.series : []) {
      const isDated = points.length > 0 && !Number.isNaN(points.wallAt(0)) && !Number.isNaN(wallSec[0]);
      const startOf = (at: number): number =>
        isDated ? wallSec[at]! - (1 + NEAR_SHARE) * sec[at]! * steps[at]! : step[at]! - steps[at]!;
      const endOf = (at: number): number => (isDated ? wallSec[at]! + NEAR_SHARE * sec[at]! * steps[at]! : step[at]!);
      const placeOf = (index: number): number =>
        index >= points.length ? Infinity : isDated ? points.wallAt(index) : points.stepAt(index);
      let index = isDated ? points.indexOfWall(startOf(0)) : points.indexOfStep(startOf(0));
      let place = placeOf(index);
      for (let at = 0; at < sec.length && index < points.length; at++) {
        if (place > endOf(at)) continue;
        while (index < points.length && place < startOf(at)) place = placeOf(++index);
        for (let next = index; next < points.length && placeOf(next) <= endOf(at); next++) {
          const added = isDated ? relate(points, next, sampleAt(samples, at), this.training) : { isInside: false };
          found.set(at, merged(found.get(at), added));
        }
      }
    }
    return found;
  }
}

function relate(points: Points, index: number, { step, steps, wallSec, sec }: Sample, training?: Points): Evaluation {
  const restSec = wallSec - points.wallAt(index);
  const isInside = restSec > 0.002 * sec * steps && restSec < 0.998 * sec * steps;
  if (!isInside || points.stepAt(index) !== step - steps) return { isInside };
  // Where several points share a step, training went on between the interval's start and the evaluation.
  const next = training?.indexOfWall(wallSec - (1 - NEAR_SHARE) * sec * steps) ?? 0;
  const wentOn = training !== undefined && next < training.length && training.wallAt(next) < points.wallAt(index);
  return { isInside, trainingSec: wentOn ? undefined : restSec };
}

function merged(known: Evaluation | undefined, added: Evaluation): Evaluation {
  const trainingSec = Math.min(known?.trainingSec ?? Infinity, added.trainingSec ?? Infinity);
  return {
    isInside: added.isInside || (known?.isInside ?? false),
    trainingSec: trainingSec === Infinity ? undefined : trainingSec,
  };
}
