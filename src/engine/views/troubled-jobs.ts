// The jobs beside the one on screen that have failed, stalled or have a critical finding.

import type { Job } from '../../analysis/jobs/job.ts';
import type { OtherJob, Trouble, TroubledJobs } from '../../model/snapshot.ts';
import { isHalted } from '../../model/verdict.ts';
import type { Engine } from '../engine.ts';

const SLICE_MS = 30;
const REST_SEC = 3;
/** A job that went wrong longer than this before the one on screen is old news. */
const OLDEST_SEC = 86_400;

function troubleIn({ state, findings }: OtherJob['verdict']): Trouble | undefined {
  if (isHalted(state)) return state;
  return findings[0]?.severity === 'critical' ? 'critical' : undefined;
}

export class TroubleWatch {
  /** By the job's key. */
  private readonly troubles = new Map<string, Trouble>();
  private readonly judgedRevisions = new Map<string, number>();
  private latest?: { atSec: number; shown: Job; jobs: readonly Job[]; view?: TroubledJobs };

  constructor(private readonly engine: Engine) {}

  /** Takes the verdicts that were made for alerts, so that no active job is judged twice. */
  note(judged: readonly Pick<OtherJob, 'key' | 'verdict'>[]): void {
    for (const { key, verdict } of judged) {
      const trouble = troubleIn(verdict);
      if (trouble !== this.troubles.get(key)) this.latest = undefined;
      if (trouble) this.troubles.set(key, trouble);
      else this.troubles.delete(key);
    }
  }

  view(shown: Job, nowSec: number): TroubledJobs | undefined {
    const { latest, engine } = this;
    const { jobs } = engine.logs;
    // What Slurm says of the job that --job names is not true of its neighbours.
    if (jobs.length < 2 || engine.environment.slurm) return undefined;
    if (latest?.shown === shown && latest.jobs === jobs && Math.abs(nowSec - latest.atSec) < REST_SEC)
      return latest.view;
    const others = engine.wantedJobs.filter((job) => job !== shown);
    const isRecent = (job: Job): boolean => job.recency > shown.recency - OLDEST_SEC;
    const isComplete = this.judge(
      others.filter((job) => this.mayHaveFailed(job) && isRecent(job)),
      nowSec,
    );
    const troubled = others.filter((job) => this.troubles.has(job.key) && isRecent(job));
    const kinds = [...new Set(troubled.map(({ key }) => this.troubles.get(key)))];
    const view = troubled[0] && {
      count: troubled.length,
      isComplete,
      name: engine.logs.jobName(troubled[0]),
      trouble: kinds.length === 1 ? kinds[0] : undefined,
    };
    this.latest = { atSec: nowSec, shown, jobs, view };
    return view;
  }

  /** Of the jobs that had gone quiet before the watch began, only those whose logs end in an error are worth judging. */
  private mayHaveFailed(job: Job): boolean {
    const hasError = job.runs.some(({ files }) =>
      files.some(({ knownFacts }) => knownFacts.outcome?.state === 'failed'),
    );
    return (hasError || this.troubles.has(job.key)) && this.judgedRevisions.get(job.key) !== job.revision;
  }

  /** Says whether one slice of time was enough for them all. */
  private judge(jobs: Job[], nowSec: number): boolean {
    const deadlineMs = performance.now() + SLICE_MS;
    for (const job of jobs) {
      if (performance.now() > deadlineMs) return false;
      this.note([{ key: job.key, verdict: this.engine.verdictOn(job, nowSec) }]);
      this.judgedRevisions.set(job.key, job.revision);
    }
    return true;
  }
}
