// Judges the most recently active job, again and again if need be.
import type { Job } from '../analysis/jobs/job.ts';
import { type Demands, judge } from '../diagnose/judgement.ts';
import { WAITING } from '../diagnose/verdict.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Checked } from '../report/check-document.ts';
import type { Baseline } from './baseline.ts';
import { chooseJob } from './job-choice.ts';
import { JobWatch } from './job-watch.ts';
import type { Logs } from './logs.ts';

export class Checker {
  private current?: { job: Job; watch: JobWatch };

  constructor(
    private readonly logs: Logs,
    private readonly options: JobOptions,
    private readonly demands: Demands,
    private readonly wantsRun: (name: string) => boolean = () => true,
    private readonly baseline?: Baseline,
  ) {}

  /** On what has been read so far. */
  check(nowSec: number): Checked & { isFinal: boolean } {
    const { logs, wantsRun } = this;
    const wanted = logs.jobs.filter(
      (job) => wantsRun(logs.jobName(job)) || job.runs.some(({ name }) => wantsRun(name)),
    );
    const job = chooseJob(wanted, this.current?.job, nowSec);
    const watch = this.current && job?.home === this.current.job.home ? this.current.watch : new JobWatch(this.options);
    this.current = job && { job, watch };
    const verdict = job ? watch.verdict(job, nowSec) : WAITING;
    const facts = job && watch.facts(job);
    const comparison = facts && this.baseline?.compare(facts, nowSec);
    const { isFinal, ...judgement } = judge(verdict, facts, this.demands, comparison);
    return {
      job: job && logs.jobName(job),
      baseline: this.baseline?.name,
      verdict,
      judgement,
      problems: logs.problems,
      isFinal,
    };
  }
}
