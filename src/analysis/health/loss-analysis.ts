import { marksMovingTarget } from '../../conventions/frameworks.ts';
import type { Points } from '../../store/points.ts';
import type { JobFacts, Watched } from '../job-facts.ts';
import { type Metric, trainingMetric } from '../metrics/metric.ts';
import { LossTracker } from './loss-history.ts';
import { NonFiniteTracker } from './non-finite.ts';

const MOST_OTHER_LOSSES = 16;

export class LossAnalysis {
  private readonly lossTracker = new LossTracker();
  private readonly nonFiniteTrackers = new WeakMap<Points, NonFiniteTracker>();
  private movingTarget?: { metrics: readonly Metric[]; has: boolean };

  update(metrics: readonly Metric[]): Pick<JobFacts, 'loss' | 'otherLosses' | 'gradNorm' | 'hasMovingTarget'> {
    const [loss, gradNorm] = [trainingMetric(metrics, 'loss'), trainingMetric(metrics, 'grad_norm')];
    const others = metrics.filter(
      (metric) => metric.role === 'loss' && metric !== loss && (!metric.isSecondary || metric.rank !== undefined),
    );
    if (this.movingTarget?.metrics !== metrics)
      this.movingTarget = { metrics, has: metrics.some(({ series }) => marksMovingTarget(series.tag)) };
    return {
      loss: loss && { ...this.watch(loss), history: this.lossTracker.update(loss.series.points) },
      otherLosses: others.slice(0, MOST_OTHER_LOSSES).map((metric) => this.watch(metric)),
      gradNorm: gradNorm && this.watch(gradNorm),
      hasMovingTarget: this.movingTarget.has,
    };
  }

  private watch(metric: Metric): Watched {
    const { points } = metric.series;
    if (!this.nonFiniteTrackers.has(points)) this.nonFiniteTrackers.set(points, new NonFiniteTracker());
    return { metric, nonFinite: this.nonFiniteTrackers.get(points)!.update(points) };
  }
}
