// Judges the most recently active job, again and again if need be.
import type { Job } from '../analysis/jobs/job.ts';
import { type Demands, judge } from '../diagnose/judgement.ts';
import { verdictWithoutData } from '../diagnose/verdict.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Checked } from '../report/check-document.ts';
import type { Baseline } from './baseline.ts';
import { chooseJob } from './job-choice.ts';
import { JobWatch } from './job-watch.ts';
import type { Logs } from './logs.ts';
import type { Outside } from './outside.ts';

export interface CheckerOptions {
  wantsRun?: (name: string) => boolean;
  baseline?: Baseline;
  outside?: Outside;
}

export class Checker {
  private current?: { job: Job; watch: JobWatch };

  constructor(
    private readonly logs: Logs,
    private readonly options: JobOptions,
    private readonly demands: Demands,
    private readonly more: CheckerOptions = {},
  ) {}

  /** The one that `check` judges. */
  chooseJob(nowSec: number): Job | undefined {
    const { logs } = this;
    const { wantsRun = () => true } = this.more;
    const wanted = logs.jobs.filter(
      (job) => wantsRun(logs.jobName(job)) || job.runs.some(({ name }) => wantsRun(name)),
    );
    return chooseJob(wanted, this.current?.job, nowSec);
  }

  /** On what has been read so far. */
  check(nowSec: number): Checked & { isFinal: boolean } {
    const { logs, current } = this;
    const { baseline, outside } = this.more;
    const job = this.chooseJob(nowSec);
    const watch = current && job?.home === current.job.home ? current.watch : new JobWatch(this.options, outside);
    this.current = job && { job, watch };
    const slurm = outside?.slurm?.job;
    const verdict = job ? watch.verdict(job, nowSec) : verdictWithoutData(slurm);
    const facts = job && watch.facts(job);
    const comparison = facts && baseline?.compare(facts, nowSec);
    const { isFinal, ...judgement } = judge(verdict, facts, this.demands, comparison);
    return {
      job: job && logs.jobName(job),
      baseline: baseline?.name,
      slurm,
      storage: job && outside?.storageOf(job, nowSec),
      verdict,
      judgement,
      problems: logs.problems,
      isFinal,
    };
  }
}
