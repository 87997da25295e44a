import type { Points } from '../../store/points.ts';
import type { Metric } from '../metrics/metric.ts';
import type { Sample } from './samples.ts';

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

  constructor(metrics: readonly Metric[]) {
    const evaluating = metrics.filter(
      ({ isEvaluation, isSecondary, role }) => isEvaluation && !isSecondary && role !== 'copy',
    );
    this.series = evaluating.slice(0, MOST_SERIES).map(({ series }) => series.points);
  }

  /** The evaluation that may have lengthened each sample, by the sample's position. */
  near(samples: readonly Sample[]): Map<number, Evaluation> {
    const found = new Map<number, Evaluation>();
    for (const points of samples.length > 0 ? this.series : []) {
      const isDated = points.length > 0 && !Number.isNaN(points.wallAt(0)) && !Number.isNaN(samples[0]!.wallSec);
      const place = (index: number): number => (isDated ? points.wallAt(index) : points.stepAt(index));
      const [start] = rangeOf(samples[0]!, isDated);
      let index = isDated ? points.indexOfWall(start) : points.indexOfStep(start);
      for (const [at, sample] of samples.entries()) {
        const [from, to] = rangeOf(sample, isDated);
        while (index < points.length && place(index) < from) index++;
        for (let next = index; next < points.length && place(next) <= to; next++) {
          found.set(at, merged(found.get(at), isDated ? relate(points, next, sample) : { isInside: false }));
        }
      }
    }
    return found;
  }
}

function rangeOf({ step, steps, wallSec, sec }: Sample, isDated: boolean): [number, number] {
  return isDated
    ? [wallSec - (1 + NEAR_SHARE) * sec * steps, wallSec + NEAR_SHARE * sec * steps]
    : [step - steps, step];
}

function relate(points: Points, index: number, { step, steps, wallSec, sec }: Sample): Evaluation {
  const restSec = wallSec - points.wallAt(index);
  const isInside = restSec > 0.002 * sec * steps && restSec < 0.998 * sec * steps;
  return { isInside, trainingSec: isInside && points.stepAt(index) === step - steps ? restSec : undefined };
}

function merged(known: Evaluation | undefined, added: Evaluation): Evaluation {
  const trainingSec = Math.min(known?.trainingSec ?? Infinity, added.trainingSec ?? Infinity);
  return {
    isInside: added.isInside || (known?.isInside ?? false),
    trainingSec: trainingSec === Infinity ? undefined : trainingSec,
  };
}
