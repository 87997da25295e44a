// The one owner of the pipeline: the logs, the job's environment, the memory budget and the choice of job.
// Every command reads through it, and shows one of the views in ./views.

import { isBystander } from '../analysis/jobs/bystanders.ts';
import type { Job } from '../analysis/jobs/job.ts';
import { unknownTags } from '../analysis/metrics/unknown-tags.ts';
import { verdictWithoutData } from '../diagnose/verdict.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Problem } from '../model/problem.ts';
import type { Ranking } from '../model/sweep.ts';
import type { Verdict } from '../model/verdict.ts';
import { thisHost } from '../probes/log-host.ts';
import { limitGarbage } from '../probes/own-heap.ts';
import { StatsCache } from '../store/stats-cache.ts';
import { EnvironmentWatch } from './environment/environment.ts';
import { NamedJob } from './finding/named-job.ts';
import { chooseJob, jobsNamed } from './job-choice.ts';
import { JobWatch } from './job-watch.ts';
import { type LogOptions, Logs } from './logs.ts';
import { MemoryBudget } from './memory-budget.ts';
import { ReadProgress } from './read-progress.ts';
import { separateLogs } from './separate-logs.ts';

/** The longest that reading goes on before memory is counted and the process can answer. */
const SLICE_MS = 25;
const PROCESS_LOOK_SEC = 0.9;

export interface EngineOptions {
  job?: JobOptions;
  /** Globs. Only a job with such a name, or with such a run, is chosen. */
  runs?: string[];
  /** How many of the most recently active jobs are judged. The default is one. */
  jobCount?: number;
  /** The room for points. With `Infinity` none is ever condensed, which exact results need. */
  memoryBytes?: number;
  /** This host's name. Without one, no job counts as running here. */
  hostname?: string;
  slurmJobId?: string;
  dcgmUrl?: string;
  ranking?: Ranking;
}

/** Plain data, so that it can be sent to another process. */
export interface EngineSetup extends EngineOptions {
  logs: LogOptions;
  baseline?: LogOptions;
}

export class Engine {
  readonly environment: EnvironmentWatch;
  readonly progress: ReadProgress;
  readonly statsCache = new StatsCache();
  /** The key of the job that the user picked, which beats the most recently active. */
  pickedJob?: string;
  /** The keys of more jobs to count among `judgedJobs`. */
  alsoJudged: readonly string[] = [];
  /** How many of each series' newest points are on show, and so are never condensed. */
  window = 0;
  private readonly budget: MemoryBudget;
  private readonly named?: NamedJob;
  private chosen?: Job;
  private wasChosenAfterLoad = false;
  private processLookSec = -Infinity;
  /** By the job's home folder. */
  private watches = new Map<string, JobWatch>();

  /** Nothing is read yet. */
  static open({ logs, baseline, ...given }: EngineSetup): Engine {
    const options = { hostname: thisHost(), ...given };
    if (!baseline) return new Engine(new Logs(logs), options);
    const sides = separateLogs(baseline, logs);
    // A comparison can be at any of the baseline's steps, so all its points are kept.
    const other = new Engine(sides.baseline, { job: options.job, memoryBytes: Infinity });
    return new Engine(sides.candidate, options, other);
  }

  constructor(
    readonly logs: Logs,
    readonly options: EngineOptions = {},
    /** The logs that these are compared with. */
    readonly baseline?: Engine,
  ) {
    this.environment = new EnvironmentWatch(logs, options);
    this.named = logs.pid === undefined ? undefined : new NamedJob(logs.pid, logs);
    this.progress = new ReadProgress(logs);
    this.budget = new MemoryBudget(logs.store, this.statsCache, options.memoryBytes);
  }

  get hasWork(): boolean {
    return this.logs.hasWork || (this.baseline?.hasWork ?? false);
  }

  /** Lines up the files that are due, and reads for one slice. `hasWork` says whether more is left. */
  readSome(nowSec: number): void {
    this.plan(nowSec);
    this.readSlice(nowSec);
  }

  /** Reads all that is there now. */
  readAll(nowSec: number): void {
    this.plan(nowSec);
    do this.readSlice(nowSec);
    while (this.hasWork);
  }

  /** Reads a console log until its pipe closes. */
  readPipe(stream: AsyncIterable<Buffer>): Promise<void> {
    return this.logs.readPipe(stream, () => this.keepWithinMemory(Date.now() / 1000));
  }

  /** For commands that stay: call it after each read, so that a process that goes is noticed. */
  lookAtProcesses(nowSec: number): void {
    if (this.logs.hasWork || Math.abs(nowSec - this.processLookSec) < PROCESS_LOOK_SEC) return;
    this.processLookSec = nowSec;
    for (const job of this.judgedJobs(nowSec)) this.watchOf(job).lookAtProcesses(job, nowSec);
  }

  keepWithinMemory(nowSec: number): void {
    this.budget.enforce(() => this.judgedJobs(nowSec).map((job) => this.watchOf(job).facts(job)), this.window);
  }

  /** The jobs that `runs` allows. */
  get wantedJobs(): readonly Job[] {
    return jobsNamed(this.logs, this.options.runs);
  }

  /** Whether a job's logs show no training, as those of an evaluation or a data script do. */
  isBystander(job: Job): boolean {
    return isBystander(job, Object.values(this.options.job?.tags ?? {}));
  }

  /** The job that a command is about. */
  chooseJob(nowSec: number): Job | undefined {
    return this.judgedJobs(nowSec)[0];
  }

  /** The chosen job, and then the most recently active others, up to `jobCount`. */
  judgedJobs(nowSec: number): Job[] {
    const { wantedJobs, options } = this;
    // A job chosen during the first read was only the newest so far, and has no claim to stay.
    const current = this.wasChosenAfterLoad ? this.chosen : undefined;
    const chosen = this.logs.jobWithKey(this.pickedJob) ?? chooseJob(wantedJobs, current, nowSec, options.job?.tags);
    this.chosen = chosen;
    this.wasChosenAfterLoad = this.progress.hasCaughtUp;

    const jobs = chosen ? [chosen, ...mostRecent(wantedJobs, chosen, (options.jobCount ?? 1) - 1)] : [];
    const also = new Set(this.alsoJudged);
    for (const { key } of jobs) also.delete(key);
    if (also.size > 0) jobs.push(...wantedJobs.filter(({ key }) => also.has(key)));
    this.watches = new Map(jobs.map((job) => [job.home, this.watchOf(job)]));
    return jobs;
  }

  /** It is kept, with all that it has worked out, for as long as the job is among `judgedJobs`. */
  watchOf(job: Job): JobWatch {
    return this.watches.get(job.home) ?? new JobWatch(this.options.job ?? {}, this.environment);
  }

  /** The flags that name a tag which the job lacks. */
  unknownTags(job: Job | undefined): Problem[] {
    const tags = this.options.job?.tags ?? {};
    return job && Object.keys(tags).length > 0 ? unknownTags(this.watchOf(job).outline(job).metrics, tags) : [];
  }

  /** Without a job, what can be said before anything was logged. A screen may ask for a `recent` one, which is cheaper. */
  verdictOn(job: Job | undefined, nowSec: number, age: 'current' | 'recent' = 'current'): Verdict {
    const { slurm } = this.environment;
    const watch = job && this.watchOf(job);
    let verdict: Verdict;
    if (!job || !watch) verdict = verdictWithoutData(slurm?.answer.job);
    else verdict = age === 'recent' ? watch.recentVerdict(job, nowSec) : watch.verdict(job, nowSec);
    if (job === this.chosen) slurm?.noteState(verdict.state);
    return verdict;
  }

  private plan(nowSec: number): void {
    this.named?.refresh(nowSec);
    this.logs.plan(nowSec);
    this.baseline?.plan(nowSec);
  }

  /** The baseline gets the time that the job's own logs leave. */
  private readSlice(nowSec: number): void {
    const deadlineMs = performance.now() + SLICE_MS;
    const isOutOfTime = (): boolean => performance.now() > deadlineMs;
    this.logs.work(nowSec, isOutOfTime);
    this.baseline?.logs.work(nowSec, isOutOfTime);
    this.keepWithinMemory(nowSec);
    if (this.hasWork) limitGarbage();
  }
}

function mostRecent(jobs: readonly Job[], except: Job, count: number): Job[] {
  if (count === 0) return [];
  const others = jobs.filter((job) => job !== except).map((job) => ({ job, recency: job.recency }));
  return others
    .sort((a, b) => b.recency - a.recency)
    .slice(0, count)
    .map(({ job }) => job);
}
