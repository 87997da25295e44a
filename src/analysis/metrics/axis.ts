import type { Metric } from './metric.ts';

/** The metric whose steps are the job's steps: the training loss, or else the one logged most often. */
export function axisMetric(metrics: readonly Metric[]): Metric | undefined {
  const isOwn = ({ role, isSecondary }: Metric): boolean => role !== 'copy' && !isSecondary;
  const isTraining = (metric: Metric): boolean => isOwn(metric) && !metric.isEvaluation;
  const mostLogged = (isWanted: (metric: Metric) => boolean): Metric | undefined =>
    metrics
      .filter(isWanted)
      .reduce<Metric | undefined>(
        (most, each) => (most && most.series.points.length >= each.series.points.length ? most : each),
        undefined,
      );
  // Where the training line holds no loss, a loss on some other line is too rare to count the steps.
  const isRareLoss = ({ files }: Metric): boolean =>
    files[0]?.knownFacts.lineUses?.some(({ role, lossTag }) => role === 'training' && lossTag === undefined) === true;
  return (
    metrics.find((metric) => metric.role === 'loss' && isTraining(metric) && !isRareLoss(metric)) ??
    mostLogged(isTraining) ??
    mostLogged(isOwn)
  );
}
