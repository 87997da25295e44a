import { marksMovingTarget } from '../../conventions/frameworks.ts';
import { signalsAmong } from '../../conventions/reinforcement.ts';
import type { Points } from '../../store/points.ts';
import type { LossFacts, WatchedMetric } from '../job-facts.ts';
import { hasCountedSteps, type Metric, trainingMetric } from '../metrics/metric.ts';
import { LossTracker } from './loss-history.ts';
import { NonFiniteTracker } from './non-finite.ts';

const MOST_OTHER_LOSSES = 16;

export class LossAnalysis {
  private readonly lossTracker = new LossTracker();
  private readonly nonFiniteTrackers = new WeakMap<Points, NonFiniteTracker>();
  private byName?: Record<'metrics' | 'losses' | 'norms', readonly Metric[]> &
    Pick<LossFacts, 'hasMovingTarget' | 'signals'>;

  update(metrics: readonly Metric[]): LossFacts {
    if (this.byName?.metrics !== metrics)
      this.byName = {
        metrics,
        losses: metrics.filter(({ role }) => role === 'loss'),
        norms: metrics.filter(({ role }) => role === 'grad_norm'),
        hasMovingTarget: metrics.some(({ series }) => marksMovingTarget(series.tag)),
        signals: signalsAmong(metrics),
      };
    const { losses, norms } = this.byName;
    const [loss, gradNorm] = [trainingMetric(losses, 'loss'), trainingMetric(norms, 'grad_norm')];
    const others = losses.filter((metric) => metric !== loss && (!metric.isSecondary || metric.rank !== undefined));
    return {
      loss: loss && {
        ...this.watch(loss),
        history: this.lossTracker.update(loss.series.points),
      },
      otherLosses: others.slice(0, MOST_OTHER_LOSSES).map((metric) => this.watch(metric)),
      gradNorm: gradNorm && this.watch(gradNorm),
      hasMovingTarget: this.byName.hasMovingTarget,
      signals: this.byName.signals,
    };
  }

  private watch(metric: Metric): WatchedMetric {
    const { points } = metric.series;
    if (!this.nonFiniteTrackers.has(points)) this.nonFiniteTrackers.set(points, new NonFiniteTracker());
    return {
      metric,
      nonFinite: this.nonFiniteTrackers.get(points)!.update(points),
      hasCountedSteps: hasCountedSteps(metric),
    };
  }
}
