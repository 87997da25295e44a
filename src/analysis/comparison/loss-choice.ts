// Which loss of each job to set beside the other's.
import { meaningOf } from '../../conventions/tags.ts';
import { namesEvaluation, spellOut } from '../../conventions/words.ts';
import { mapSides, type Sides } from '../../model/comparison.ts';
import type { JobFacts, WatchedMetric } from '../job-facts.ts';
import type { MetricData } from '../metrics/metric.ts';

/** The same one by name where both have it, and else each job's main one. */
export function chooseLosses(jobs: Sides<JobFacts>, isEvaluation: boolean): Sides<WatchedMetric | undefined> {
  const { baseline, candidate } = mapSides(jobs, ({ loss, otherLosses }) =>
    [...(loss ? [loss] : []), ...otherLosses].filter(
      ({ metric }) => metric.isEvaluation === isEvaluation && !metric.isSecondary && metric.series.points.length > 0,
    ),
  );
  const mains = { baseline: baseline[0], candidate: candidate[0] };
  const shared = candidate.flatMap((own) => {
    const other = baseline.find(({ metric }) => metric.label === own.metric.label);
    return other ? { baseline: other, candidate: own } : [];
  });
  // That both log `aux_loss` is no reason to pass over `loss` and `train/loss`.
  const areMainsAlike = mains.baseline && mains.candidate && areAlike(mains.baseline.metric, mains.candidate.metric);
  return shared.find((pair) => !areMainsAlike || areAlike(pair.candidate.metric, mains.candidate!.metric)) ?? mains;
}

/** Whether two names mean the same quantity, on the same axis. */
export function areAlike(a: MetricData, b: MetricData): boolean {
  const isByEpoch = ({ series }: MetricData): boolean => /\bepoch\b/.test(spellOut(series.tag));
  return a.label === b.label || (isWhole(a) && isWhole(b) && isByEpoch(a) === isByEpoch(b));
}

function isWhole({ isWholeLoss, series }: MetricData): boolean {
  const words = spellOut(series.tag).split(' ');
  return isWholeLoss || meaningOf(words.filter((word) => !namesEvaluation(word)).join(' ')).isWholeLoss;
}
