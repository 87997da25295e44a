// A job's series as a person wants them listed: each once, named apart, the important ones first.

import { posix } from 'node:path';
import { isValidationFolder, rankInPath } from '../../conventions/folders.ts';
import { refine } from '../../conventions/frameworks.ts';
import { meaningOf, type Role, type TagMeaning } from '../../conventions/tags.ts';
import { namesEvaluation } from '../../conventions/words.ts';
import type { JobOptions } from '../../model/job-options.ts';
import type { FileLog } from '../../store/file-log.ts';
import { ResteppedSeries } from '../../store/restepped-series.ts';
import type { Run } from '../../store/run.ts';
import type { SeriesView } from '../../store/series.ts';
import { groupBy } from '../group-by.ts';
import type { Job } from '../jobs/job.ts';
import { AttemptStitcher } from './attempt-stitcher.ts';
import { withoutDuplicates } from './duplicates.ts';
import { haveDistinctLabels, splitsIn, tellApart } from './labels.ts';
import { hasTag, type Metric } from './metric.ts';
import { inOrder } from './order.ts';

export class MetricLister {
  private readonly meanings = new Map<string, TagMeaning>();
  private readonly restepped = new WeakMap<SeriesView, ResteppedSeries>();
  private readonly stitcher = new AttemptStitcher();

  constructor(private readonly options: Pick<JobOptions, 'tags' | 'usualTags'>) {}

  list(job: Job, inOtherUnit: readonly FileLog[]): Metric[] {
    const { folder } = job;
    const metrics = job.runs.flatMap((run) => this.metricsOf(run, posix.relative(folder, run.folder)));
    for (const metric of inOtherUnit.length > 0 ? metrics : [])
      metric.isInOtherUnit = inOtherUnit.includes(metric.files[0]!);
    // As a rule no two have one label, and nothing needs to be joined or told apart.
    const areDistinct = haveDistinctLabels(metrics);
    if (!areDistinct) labelOtherRanks(metrics);
    const chosen = this.chosenTags(metrics);
    const withRoles = chosen.length > 0 ? metrics.map((metric) => this.withChosenRole(metric, chosen)) : metrics;
    const distinct = withoutDuplicates(areDistinct ? withRoles : this.stitcher.stitch(withRoles));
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
    if (!this.restepped.has(series)) this.restepped.set(series, new ResteppedSeries(series, axis, 'value'));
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

  /** A role that the user gave to a tag is taken from all other tags, even before that tag is logged. */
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
