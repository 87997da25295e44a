import { withoutSplit } from '../../conventions/words.ts';
import { groupBy } from '../group-by.ts';
import type { Metric } from './metric.ts';

const MOST_PARTNERS = 2;

const stemsByList = new WeakMap<readonly Metric[], Map<string, Metric[]>>();

/** A training metric's evaluation curves, or an evaluation metric's training curve. Of several training curves, the first has them. */
export function trainEvalPairOf(metric: Metric, metrics: readonly Metric[]): Metric[] {
  if (!stemsByList.has(metrics))
    stemsByList.set(
      metrics,
      groupBy(metrics, ({ label }) => withoutSplit(label)),
    );
  const namesakes = stemsByList.get(metrics)!.get(withoutSplit(metric.label)) ?? [];
  const alike = namesakes.filter(({ isInOtherUnit }) => !isInOtherUnit === !metric.isInOtherUnit);
  const training = alike.find(({ isEvaluation }) => !isEvaluation);
  if (metric.isEvaluation) return training ? [training] : [];
  return metric === training ? alike.filter(({ isEvaluation }) => isEvaluation).slice(0, MOST_PARTNERS) : [];
}
