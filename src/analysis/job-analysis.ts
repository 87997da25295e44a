import type { FileLog } from '../store/file-log.ts';
import { spanRoots } from '../store/run.ts';
import { SpanGroup } from '../store/span-group.ts';
import { type Job, latest, rankOf } from './job.ts';
import { axisMetric, listMetrics, type Metric } from './metrics.ts';
import { StepTimeFinder, type StepTimes } from './step-times.ts';

/** What is known about a job, whatever is on screen. */
export interface JobFacts {
  job: Job;
  metrics: readonly Metric[];
  /** Of the first rank that has any. */
  spans: SpanGroup;
  spanFiles: FileLog[];
  step?: number;
  stepTimes?: StepTimes;
  restarts: number;
}

/** Follows one job, and keeps what lets each update cost no more than the new data. */
export class JobAnalysis {
  private readonly spans = new SpanGroup();
  private readonly stepTimeFinder = new StepTimeFinder();
  private latest?: { facts: JobFacts; revision: number };

  /** `job` is a new object whenever its files or tags have changed. */
  update(job: Job): JobFacts {
    const known = this.latest?.facts.job === job ? this.latest : undefined;
    const { revision } = job;
    if (known?.revision === revision) return known.facts;

    const metrics = known?.facts.metrics ?? listMetrics(job);
    for (const run of job.runs) run.refresh();
    const spanFiles = firstRankFiles(job.files.filter((file) => file.spanTree.events > 0));
    this.spans.update(spanRoots(spanFiles));
    const stepTimes = this.stepTimeFinder.find(metrics, this.spans);
    const axis = axisMetric(metrics)?.series;
    const restarts = axis?.restarts.length ?? 0;
    const step = currentStep(job, [axis?.points, stepTimes?.origin === 'spans' ? stepTimes.points : undefined]);
    this.latest = { facts: { job, metrics, spans: this.spans, spanFiles, step, stepTimes, restarts }, revision };
    return this.latest.facts;
  }
}

function firstRankFiles(files: FileLog[]): FileLog[] {
  const ranks = files.map(rankOf);
  const first = -latest(ranks.map((rank) => -(rank ?? Infinity)));
  return files.filter((_, at) => (ranks[at] ?? first) === first);
}

function currentStep(job: Job, stepped: (StepTimes['points'] | undefined)[]): number | undefined {
  const counting = job.files.filter((file) => file.knownFacts.step !== undefined);
  const newest = counting.sort((a, b) => b.arrivals.newestSec - a.arrivals.newestSec)[0];
  const lastSteps = stepped.flatMap((points) => (points?.length ? points.stepAt(points.length - 1) : []));
  const step = latest([newest?.knownFacts.step ?? -Infinity, ...lastSteps]);
  return Number.isFinite(step) ? step : undefined;
}
