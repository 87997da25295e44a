// The comparison with a baseline, whose logs may be long, growing or not there yet.
import { posix } from 'node:path';
import { compareJobs } from '../../analysis/comparison/compare.ts';
import type { JobFacts } from '../../analysis/job-facts.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { clamp } from '../../model/clamp.ts';
import type { Comparison, Sides } from '../../model/comparison.ts';
import type { BaselineView } from '../../model/snapshot.ts';
import type { Engine } from '../engine.ts';
import type { Logs } from '../logs.ts';

const SHORTEST_REST_SEC = 0.9;
const LONGEST_REST_SEC = 10;
/** While data flows, the comparison is made again only after this many times as long as the last one took. */
const REST_PER_WORK = 400;

/** A job, and the facts on it as of some moment. */
export interface Analysed {
  job: Job;
  facts: JobFacts;
}

export class BaselineViews {
  private latest?: Sides<Analysed> & { comparison: Comparison };
  private restUntilSec = -Infinity;
  private isBehind = false;

  constructor(private readonly baseline: Engine) {}

  /** Changes whenever the view may have, as long as the candidate does not. */
  revisionAt(nowSec: number): string {
    const { logs, progress } = this.baseline;
    const isDue = this.isBehind && nowSec >= this.restUntilSec;
    return `${logs.store.revision} ${logs.tails[0]?.rootExists} ${progress.loading === undefined} ${isDue}`;
  }

  /** `candidate` is missing while there is no job to show, or only part of one. */
  view(candidate: Analysed | undefined, nowSec: number): BaselineView {
    const { logs, progress } = this.baseline;
    const { loading } = progress;
    this.isBehind = false;
    const job = loading ? undefined : this.baseline.chooseJob(nowSec);
    const name = pathOfJob(logs, job);
    if (loading) return { name, state: 'reading', readShare: loading.readBytes / loading.totalBytes || 0 };
    if (job) return { name, state: 'ready', comparison: candidate && this.recentComparison(job, candidate, nowSec) };
    const problem = logs.problems[0]?.message;
    return { name, state: logs.tails[0]?.rootExists || problem ? 'empty' : 'missing', problem };
  }

  private recentComparison(job: Job, candidate: Analysed, nowSec: number): Comparison {
    const { latest } = this;
    const isResting = nowSec < this.restUntilSec && this.restUntilSec - nowSec <= LONGEST_REST_SEC;
    this.isBehind = isResting && latest?.baseline.job === job && latest.candidate.job === candidate.job;
    if (latest && this.isBehind) return latest.comparison;

    const startMs = performance.now();
    const facts = this.baseline.watchOf(job).facts(job);
    if (latest?.baseline.facts === facts && latest.candidate.facts === candidate.facts) return latest.comparison;
    const comparison = compareJobs({ baseline: facts, candidate: candidate.facts });
    const restSec = (REST_PER_WORK * (performance.now() - startMs)) / 1000;
    this.restUntilSec = nowSec + clamp(restSec, SHORTEST_REST_SEC, LONGEST_REST_SEC);
    this.latest = { baseline: { job, facts }, candidate, comparison };
    return comparison;
  }
}

/** One side of a comparison. Missing while its logs hold no job. */
export function chosenSide(engine: Engine, nowSec: number): { name: string; facts: JobFacts } | undefined {
  const job = engine.chooseJob(nowSec);
  return job && { name: pathOfJob(engine.logs, job), facts: engine.watchOf(job).facts(job) };
}

/** For logs of one directory: the path as it was given, and below it the job's folder. */
export function pathOfJob(logs: Logs, job: Job | undefined): string {
  const [logdir] = logs.logdirs;
  if (logdir === undefined) return 'standard input';
  const name = job && !logs.tails[0]!.rootIsFile ? logs.jobName(job) : '.';
  return posix.join(logdir, name).replace(/(.)\/+$/, '$1');
}
