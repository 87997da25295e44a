// A job's series as a person wants them listed: named apart, the important ones first.
import { posix } from 'node:path';
import { isPartFolder, rankInPath, withoutRank } from '../conventions/folders.ts';
import { meaningOf, type Role, type TagMeaning } from '../conventions/tags.ts';
import { namesEvaluation } from '../conventions/words.ts';
import type { Series } from '../store/series.ts';
import { withoutDuplicates } from './duplicates.ts';
import type { Job } from './job.ts';

export interface Metric extends TagMeaning {
  series: Series;
  label: string;
  format: string;
  /** From another rank than the first, whose copy of the metric comes earlier in the list. */
  isOtherRank: boolean;
}

// biome-ignore format: a list in order of importance
const ROLE_ORDER: readonly Role[] = [
  'loss', 'step_time', 'score', 'grad_norm', 'learning_rate', 'rate', 'memory', 'other', 'total_step_time', 'bookkeeping', 'copy',
];

/** How many losses come before the speed. A detector logs half a dozen. */
const LEADING_LOSSES = 2;

export function listMetrics(job: Job): Metric[] {
  const { folder } = job;
  const firstRank = job.ranks[0];
  const metrics = job.runs.flatMap((run) => {
    const place = posix.relative(folder, run.folder);
    const formats = new Map(run.files.map(({ origin }) => [origin.source, origin.format]));
    return run.series.map((series) => {
      const meaning = meaningOf(series.tag);
      const rank = rankInPath(posix.join(place, series.source));
      const split = splitOf(place, series);
      const isEvaluation = meaning.isEvaluation || namesEvaluation(split);
      const isOtherRank = rank !== undefined && rank !== firstRank;
      const label = posix.join(isOtherRank ? `rank${rank}` : '', split, '/').replace(/^\//, '') + series.tag;
      return { ...meaning, isEvaluation, series, label, format: formats.get(series.source)!, isOtherRank, place };
    });
  });
  const distinct = withoutDuplicates(metrics);
  tellApart(distinct);
  return inOrder(distinct);
}

/** The folder or file name that tells `train` from `validation`, or the line's name under `add_scalars`. */
function splitOf(place: string, { tag, source }: Series): string {
  const fileStem = source.replace(/\.\w+$/, '');
  const folderName = withoutRank(place.split('/').findLast((name) => withoutRank(name) !== '') ?? '');
  const lineName = folderName.startsWith(`${tag.replaceAll('/', '_')}_`) ? folderName.slice(tag.length + 1) : undefined;
  if (lineName !== undefined) return lineName;
  const isSplit = (name: string): boolean => isPartFolder(name) && (namesEvaluation(name) || /^train/i.test(name));
  if (namesEvaluation(fileStem) && !namesEvaluation(tag)) return fileStem;
  return isSplit(folderName) && !tag.startsWith(`${folderName}/`) ? folderName : '';
}

function tellApart(metrics: (Metric & { place: string })[]): void {
  for (const detail of [({ place }: (typeof metrics)[0]) => place, ({ series }: Metric) => series.source]) {
    const details = new Map<string, Set<string>>();
    for (const metric of metrics)
      details.set(metric.label, (details.get(metric.label) ?? new Set()).add(detail(metric)));
    for (const metric of metrics) {
      if (details.get(metric.label)!.size > 1 && detail(metric) !== '') metric.label += ` (${detail(metric)})`;
    }
  }
}

function inOrder(metrics: Metric[]): Metric[] {
  const losses = metrics.filter(({ role, isOtherRank }) => role === 'loss' && !isOtherRank).sort(byLossPreference);
  const leading = [losses.find((loss) => !loss.isEvaluation), losses.find((loss) => loss.isEvaluation), ...losses];
  const first = [...new Set(leading.filter((loss) => loss !== undefined))].slice(0, LEADING_LOSSES);
  const weight = ({ role, isOtherRank, isEvaluation }: Metric): number => {
    const isSideFigure = isEvaluation && (role === 'rate' || role === 'step_time');
    const place = ROLE_ORDER.indexOf(isSideFigure ? 'other' : role) + (role === 'loss' ? 1.5 : 0);
    return place + (isOtherRank ? ROLE_ORDER.length : 0);
  };
  return [...first, ...metrics.filter((metric) => !first.includes(metric)).sort((a, b) => weight(a) - weight(b))];
}

function byLossPreference(a: Metric, b: Metric): number {
  return Number(b.isWholeLoss) - Number(a.isWholeLoss) || b.series.points.length - a.series.points.length;
}

/** The series whose steps are the job's steps: the training loss, or else the one logged most often. */
export function axisMetric(metrics: readonly Metric[]): Metric | undefined {
  const own = metrics.filter(({ role, isOtherRank }) => role !== 'copy' && !isOtherRank);
  const training = own.filter(({ isEvaluation }) => !isEvaluation);
  const mostLogged = (list: Metric[]): Metric | undefined =>
    list.toSorted((a, b) => b.series.points.length - a.series.points.length)[0];
  return training.find(({ role }) => role === 'loss') ?? mostLogged(training) ?? mostLogged(own);
}
