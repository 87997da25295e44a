// The validation metrics that two jobs both log, besides the loss that is judged.

import { spellOut } from '../../conventions/words.ts';
import { type MetricChange, mapSides, type Sides } from '../../model/comparison.ts';
import type { JobFacts } from '../job-facts.ts';
import { hasCountedSteps, type Metric } from '../metrics/metric.ts';
import { align, countAlike } from './aligned-points.ts';

const MOST_METRICS = 50;
/** These tell of the validation pass, not of the model. */
const OF_THE_PASS = /\b(runtime|time|per s(ec(ond)?)?|epoch|step|num \w+)$/;

const isQuality = (metric: Metric): boolean =>
  metric.isEvaluation &&
  !metric.isSecondary &&
  (metric.role === 'other' ? !OF_THE_PASS.test(spellOut(metric.label)) : ['loss', 'score'].includes(metric.role)) &&
  metric.series.points.length > 0 &&
  !hasCountedSteps(metric);

/** Each at the latest step that both have reached. */
export function compareValidationMetrics(jobs: Sides<JobFacts>, lossLabel: string | undefined): MetricChange[] {
  if (!countAlike(jobs)) return [];
  const own = mapSides(jobs, ({ metrics }) => new Map(metrics.filter(isQuality).map((each) => [each.label, each])));
  const labels = [...own.candidate.keys()].filter((label) => label !== lossLabel && own.baseline.has(label));
  return labels.slice(0, MOST_METRICS).flatMap((label) => {
    const series = mapSides(own, (metrics) => metrics.get(label)!.series.points);
    return align(jobs, series, 1, false).pairs.map((pair) => ({ label, ...pair }));
  });
}
