// A job that logs each layer has tens of thousands of tags, and the analysis goes over its metrics many times at each look.
import { timeNameOf } from '../../conventions/times.ts';
import type { Metric } from './metric.ts';

const MOST_OF_A_KIND = 256;

/** The first few hundred of each role and rank, and any that may hold a time. An ordinary job keeps all. */
export function cappedMetrics(metrics: readonly Metric[]): readonly Metric[] {
  if (metrics.length <= MOST_OF_A_KIND) return metrics;
  const counts = new Map<string, number>();
  return metrics.filter(({ role, isEvaluation, isSecondary, rank, series: { tag } }) => {
    const kind = `${role} ${isEvaluation} ${isSecondary} ${rank}`;
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count < MOST_OF_A_KIND || timeNameOf(tag) !== undefined;
  });
}
