// A job's series as a person wants them listed: each once, named apart, the important ones first.

import { posix } from 'node:path';
import { isValidationFolder, rankInPath } from '../../conventions/folders.ts';
import { refine } from '../../conventions/frameworks.ts';
import { signalsAmong } from '../../conventions/reinforcement.ts';
import { meaningOf, type Role, type TagMeaning } from '../../conventions/tags.ts';
import { namesEvaluation } from '../../conventions/words.ts';
import type { JobOptions } from '../../model/job-options.ts';
import { ResteppedSeries } from '../../store/restepped-series.ts';
import type { Run } from '../../store/run.ts';
import type { SeriesView } from '../../store/series.ts';
import { groupBy } from '../group-by.ts';
import type { Job } from '../jobs/job.ts';
import { AttemptStitcher } from './attempt-stitcher.ts';
import { withoutDuplicates } from './duplicates.ts';
import { haveDistinctLabels, splitsIn, tellApart } from './labels.ts';
import { hasTag, isLearnt, type Metric, preferenceOf } from './metric.ts';

// biome-ignore format: a list in order of importance
const ROLE_ORDER: readonly Role[] = [
  'step_time', 'loss', 'score', 'grad_norm', 'learning_rate', 'tokens_per_sec', 'samples_per_sec', 'tflops', 'mfu', 'memory',
  'data_time', 'forward_time', 'backward_time', 'other', 'loss_scale', 'batch_size', 'epoch', 'samples_seen', 'tokens_seen',
  'trainer_step', 'flops_done', 'total_step_time', 'bookkeeping', 'copy',
];

/** How many losses come before the speed. A detector logs half a dozen. */
const LEADING_LOSSES = 2;

export class MetricLister {
  private readonly meanings = new Map<string, TagMeaning>();
  private readonly restepped = new WeakMap<SeriesView, ResteppedSeries>();
  private readonly stitcher = new AttemptStitcher();

  constructor(private readonly options: Pick<JobOptions, 'tags' | 'usualTags'>) {}

  list(job: Job): Metric[] {
    const { folder } = job;
    const metrics = job.runs.flatMap((run) => this.metricsOf(run, posix.relative(folder, run.folder)));
    // As a rule no two have one label, and nothing needs to be joined or told apart.
    const areDistinct = haveDistinctLabels(metrics);
    if (!areDistinct) labelOtherRanks(metrics);
    const chosen = this.chosenTags(metrics);
    const cast = chosen.length > 0 ? metrics.map((metric) => this.withChosenRole(metric, chosen)) : metrics;
    const distinct = withoutDuplicates(areDistinct ? cast : this.stitcher.stitch(cast));
    if (!areDistinct) tellApart(distinct);
    return inOrder(distinct);
  }

  private metricsOf(run: Run, place: string): Metric[] {
    const tags = new Set(run.tags);
    const isValidation = isValidationFolder(posix.basename(run.folder));
    const filesOf = groupBy(run.files, ({ origin }) => origin.source);
    const describe = (source: string) => {
      const files = filesOf.get(source)!;
      const rank =
        (files.length === 1 ? files[0]!.knownFacts.rank : undefined) ?? rankInPath(posix.join(place, source));
      return { source, files, rank, splitOf: splitsIn(place, source) };
    };
    let current: ReturnType<typeof describe> | undefined;
    const metrics = run.series.map((series): Metric => {
      const { tag, source } = series;
      if (current?.source !== source) current = describe(source);
      const { files, rank, splitOf } = current;
      const { origin, knownFacts } = files[0]!;
      const meaning = refine(tag, this.meaningOf(tag), tags);
      const isNamedLoss = knownFacts.lossTag === tag;
      // A file in which a training loss was found is no evaluation's, even if it is called eval.out.
      const split = knownFacts.lossTag === undefined ? splitOf(tag) : '';
      // Field by field, since spreading makes each of a million objects slow to build and to read.
      return {
        role: isNamedLoss ? 'loss' : meaning.role,
        isWholeLoss: isNamedLoss || meaning.isWholeLoss,
        isEvaluation: meaning.isEvaluation || namesEvaluation(split) || isValidation,
        unitSec: meaning.unitSec,
        unitBytes: meaning.unitBytes,
        isPerGpu: meaning.isPerGpu,
        series,
        label: split === '' ? tag : `${split}/${tag}`,
        format: origin.format,
        traits: origin.traits,
        place,
        files,
        rank,
        isSecondary: false,
      };
    });
    const counted = metrics.filter(({ traits }) => traits.stepsCountLogCalls);
    const axis = (
      counted.find(({ role, series }) => role === 'trainer_step' || series.tag === 'global_step') ??
      counted.find(({ files, series }) => files.some(({ knownFacts }) => knownFacts.stepTag === series.tag))
    )?.series;
    return metrics.map((metric) =>
      metric.series.source === axis?.source ? { ...metric, series: this.onAxis(metric.series, axis) } : metric,
    );
  }

  private meaningOf(tag: string): TagMeaning {
    if (!this.meanings.has(tag)) this.meanings.set(tag, meaningOf(tag));
    return this.meanings.get(tag)!;
  }

  private onAxis(series: SeriesView, axis: SeriesView): SeriesView {
    if (!this.restepped.has(series)) this.restepped.set(series, new ResteppedSeries(series, axis));
    return this.restepped.get(series)!;
  }

  private chosenTags(metrics: Metric[]): [Role, string][] {
    const { tags, usualTags = {} } = this.options;

    const usual = Object.entries(usualTags).flatMap(([role, names]) =>
      names
        .filter((tag) => hasTag(metrics, tag))
        .slice(0, 1)
        .map((tag) => [role, tag]),
    );
    return Object.entries({ ...Object.fromEntries(usual), ...tags }) as [Role, string][];
  }

  /** A role that the user has handed out is that tag's alone, even while the tag has yet to appear. */
  private withChosenRole(metric: Metric, chosen: [Role, string][]): Metric {
    const own = chosen.find(
      ([, tag]) =>
        tag === metric.label || (tag === metric.series.tag && metric.isEvaluation === this.meaningOf(tag).isEvaluation),
    );
    if (own) return { ...metric, role: own[0], isEvaluation: false, isWholeLoss: true, isChosen: true };
    return chosen.some(([role]) => role === metric.role && !metric.isEvaluation)
      ? { ...metric, role: 'other' }
      : metric;
  }
}

function labelOtherRanks(metrics: Metric[]): void {
  const firstRanks = new Map<string, number>();
  for (const { label, rank } of metrics) firstRanks.set(label, Math.min(rank ?? 0, firstRanks.get(label) ?? Infinity));
  for (const metric of metrics) {
    metric.isSecondary = (metric.rank ?? 0) !== firstRanks.get(metric.label);
    if (metric.isSecondary) metric.label = `rank${metric.rank}/${metric.label}`;
  }
}

function inOrder(metrics: Metric[]): Metric[] {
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
    Number(b.isWholeLoss) - Number(a.isWholeLoss) ||
    Number(isLearnt(a)) - Number(isLearnt(b)) ||
    b.series.points.length - a.series.points.length
  );
}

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
