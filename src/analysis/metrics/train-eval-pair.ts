import { withoutSplit } from '../../conventions/words.ts';
import { groupBy } from '../group-by.ts';
import type { Metric } from './metric.ts';

const MOST_PARTNERS = 2;

const stemsByList = new WeakMap<readonly Metric[], Map<string, Metric[]>>();

/** A training metric's evaluation curves, or an evaluation metric's training curve. */
export function trainEvalPairOf(metric: Metric, metrics: readonly Metric[]): Metric[] {
  if (!stemsByList.has(metrics))
    stemsByList.set(
      metrics,
      groupBy(metrics, ({ label }) => withoutSplit(label)),
    );
  const alike = stemsByList.get(metrics)!.get(withoutSplit(metric.label)) ?? [];
  return alike
    .filter(({ isEvaluation }) => isEvaluation !== metric.isEvaluation)
    .slice(0, metric.isEvaluation ? 1 : MOST_PARTNERS);
}
