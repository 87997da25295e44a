// The job that another is compared with. It has logs of its own, which may be long, growing or not there yet.
import { posix } from 'node:path';
import { compareJobs } from '../analysis/comparison/compare.ts';
import { JobAnalysis } from '../analysis/job-analysis.ts';
import type { JobFacts } from '../analysis/job-facts.ts';
import type { Job } from '../analysis/jobs/job.ts';
import type { Comparison } from '../model/comparison.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { BaselineView } from '../model/snapshot.ts';
import { chooseJob } from './job-choice.ts';
import type { Logs } from './logs.ts';
import { ReadProgress } from './read-progress.ts';

const SHORTEST_REST_SEC = 0.9;
const LONGEST_REST_SEC = 10;
/** While data flows, a screen's comparison is made again only after this many times as long as the last one took. */
const REST_PER_WORK = 400;

export class Baseline {
  private readonly progress: ReadProgress;
  private current?: { job: Job; analysis: JobAnalysis };
  private latest?: { baseline: JobFacts; candidate: JobFacts; comparison: Comparison };
  private restUntilSec = -Infinity;
  private isBehind = false;

  constructor(
    readonly logs: Logs,
    private readonly options: JobOptions = {},
  ) {
    this.progress = new ReadProgress(logs);
  }

  /** Of the job that was last compared with, or else of the directory. */
  get name(): string {
    return pathOfJob(this.logs, this.current?.job);
  }

  /** Changes whenever the view may have, as long as the candidate does not. */
  revisionAt(nowSec: number): string {
    const { store, tails } = this.logs;
    const isDue = this.isBehind && nowSec >= this.restUntilSec;
    return `${store.revision} ${tails[0]?.rootExists} ${this.progress.look() === undefined} ${isDue}`;
  }

  /** Missing while the baseline has no data. */
  compare(candidate: JobFacts, nowSec: number): Comparison | undefined {
    const { job, analysis } = this.choose(nowSec) ?? {};
    if (!job || !analysis) return undefined;
    const baseline = analysis.update(job);
    if (this.latest?.baseline !== baseline || this.latest.candidate !== candidate)
      this.latest = { baseline, candidate, comparison: compareJobs({ baseline, candidate }) };
    return this.latest.comparison;
  }

  /** `candidate` is missing while there is no job to show, or only part of one. */
  view(candidate: JobFacts | undefined, nowSec: number): BaselineView {
    const { logs } = this;
    const loading = this.progress.look();
    this.isBehind = false;
    if (loading) return { name: this.name, state: 'reading', readShare: loading.readBytes / loading.totalBytes || 0 };
    const chosen = this.choose(nowSec);
    const { name } = this;
    if (chosen) return { name, state: 'ready', comparison: candidate && this.recent(chosen.job, candidate, nowSec) };
    const problem = logs.problems[0]?.message;
    return { name, state: logs.tails[0]?.rootExists || problem ? 'empty' : 'missing', problem };
  }

  private recent(job: Job, candidate: JobFacts, nowSec: number): Comparison | undefined {
    const { latest } = this;
    const isResting = nowSec < this.restUntilSec && this.restUntilSec - nowSec <= LONGEST_REST_SEC;
    this.isBehind = isResting && latest?.baseline.job === job && latest.candidate.job === candidate.job;
    if (this.isBehind) return latest!.comparison;
    const startMs = performance.now();
    const comparison = this.compare(candidate, nowSec);
    const restSec = (REST_PER_WORK * (performance.now() - startMs)) / 1000;
    if (this.latest !== latest)
      this.restUntilSec = nowSec + Math.min(LONGEST_REST_SEC, Math.max(SHORTEST_REST_SEC, restSec));
    return comparison;
  }

  private choose(nowSec: number): Baseline['current'] {
    const { current } = this;
    const job = chooseJob(this.logs.jobs, current?.job, nowSec);
    const analysis = current && job?.home === current.job.home ? current.analysis : new JobAnalysis(this.options);
    this.current = job && { job, analysis };
    return this.current;
  }
}

/** For logs of one directory: the path as it was given, and below it the job's folder. */
export function pathOfJob(logs: Logs, job: Job | undefined): string {
  const [logdir] = logs.logdirs;
  if (logdir === undefined) return 'standard input';
  const name = job && !logs.tails[0]!.rootIsFile ? logs.jobName(job) : '.';
  return posix.join(logdir, name).replace(/(.)\/+$/, '$1');
}
