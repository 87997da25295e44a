import { signalsAmong } from '../../conventions/reinforcement.ts';
import type { Role } from '../../conventions/tags.ts';
import { isLearnt, type Metric, preferenceOf } from './metric.ts';

// biome-ignore format: a list in order of importance
const ROLE_ORDER: readonly Role[] = [
  'step_time', 'loss', 'score', 'grad_norm', 'learning_rate', 'tokens_per_sec', 'samples_per_sec', 'tflops', 'mfu', 'memory',
  'data_time', 'forward_time', 'backward_time', 'other', 'loss_scale', 'batch_size', 'epoch', 'samples_seen', 'tokens_seen',
  'trainer_step', 'flops_done', 'total_step_time', 'bookkeeping', 'copy',
];

/** How many losses come before the speed. A detector logs half a dozen. */
const LEADING_LOSSES = 2;

export function inOrder(metrics: Metric[]): Metric[] {
  const losses = metrics.filter(({ role, isSecondary }) => role === 'loss' && !isSecondary).sort(byLossPreference);
  const leading = [losses.find((loss) => !loss.isEvaluation), losses.find((loss) => loss.isEvaluation), ...losses];
  const firstLosses = [...new Set(leading.filter((loss) => loss !== undefined))].slice(0, LEADING_LOSSES);
  // The loss of reinforcement learning says little, so its reward comes first.
  const signals = [...signalsAmong(metrics.filter(({ role }) => role !== 'loss')).values()];
  const first = [...signals, ...firstLosses];
  const weight = (metric: Metric): number => {
    const { role, isSecondary, isEvaluation } = metric;
    const isSideFigure = isEvaluation && role !== 'loss' && role !== 'score';
    const place = Math.max(ROLE_ORDER.indexOf(role), isSideFigure ? ROLE_ORDER.indexOf('other') : 0);
    return place + (isSecondary ? ROLE_ORDER.length : 0) + preferenceOf(metric) / 100;
  };
  const rest = metrics
    .filter((metric) => !first.includes(metric))
    .map((metric) => ({ metric, weight: weight(metric) }));
  return [...first, ...rest.sort((a, b) => a.weight - b.weight).map(({ metric }) => metric)];
}

function byLossPreference(a: Metric, b: Metric): number {
  const isNamed = ({ files, series }: Metric): number => Number(files[0]?.knownFacts.lossTag === series.tag);
  // Only within a file, since an event file's loss is more exact than a console's.
  if (a.files === b.files && isNamed(a) !== isNamed(b)) return isNamed(b) - isNamed(a);
  return (
    Number(a.isInOtherUnit ?? false) - Number(b.isInOtherUnit ?? false) ||
    Number(b.isWholeLoss) - Number(a.isWholeLoss) ||
    Number(isLearnt(a)) - Number(isLearnt(b)) ||
    b.series.points.length - a.series.points.length
  );
}
