// One job under watch, and the verdict on it.

import { JobAnalysis } from '../analysis/job-analysis.ts';
import type { JobFacts, JobOutline } from '../analysis/job-facts.ts';
import type { Job } from '../analysis/jobs/job.ts';
import { verdictOn } from '../diagnose/verdict.ts';
import { clamp } from '../model/clamp.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Verdict } from '../model/verdict.ts';
import * as logHost from '../probes/log-host.ts';
import type { EnvironmentWatch } from './environment/environment.ts';
import { ProcessWatch } from './environment/process-watch.ts';

const SHORTEST_REST_SEC = 1.9;
const LONGEST_REST_SEC = 3;
/** A busy job is judged again only after this many times as long as the last judgement took. */
const REST_PER_WORK = 400;
/** This holds in any state, and matters only with hundreds of ranks. */
const LEAST_REST_PER_WORK = 30;
/** With thousands, a judgement takes a second, and the verdict must still keep up. */
const LONGEST_REST_FOR_WORK_SEC = 12;

export class JobWatch {
  private readonly analysis: JobAnalysis;
  private readonly processes = new ProcessWatch();
  private latest?: { verdict: Verdict; facts: JobFacts; revision: number; atSec: number; workSec: number };

  constructor(
    options: JobOptions,
    private readonly environment?: EnvironmentWatch,
  ) {
    this.analysis = new JobAnalysis(options);
  }

  outline(job: Job): JobOutline {
    return this.analysis.outline(job);
  }

  facts(job: Job): JobFacts {
    return this.analysis.update(job);
  }

  /** Those behind the last `recentVerdict`. */
  get recentFacts(): JobFacts | undefined {
    return this.latest?.facts;
  }

  lookAtProcesses(job: Job, nowSec: number): void {
    this.processes.look(this.outline(job), nowSec);
  }

  verdict(job: Job, nowSec: number): Verdict {
    const environment = this.environment?.of(job, nowSec) ?? { nowSec, nodes: [] };
    return verdictOn(this.facts(job), environment, {
      ...logHost,
      departure: this.processes.departure,
      livingProcesses: () => this.processes.living(this.outline(job), nowSec),
    });
  }

  /** For a screen that asks several times a second: it may be a moment old while data flows. */
  recentVerdict(job: Job, nowSec: number): Verdict {
    const { latest } = this;
    const { revision } = job;
    const isSettled = latest?.verdict.state === 'running' && latest.verdict.speed?.isSteady;
    const restSec = Math.max(
      Math.min(LONGEST_REST_FOR_WORK_SEC, LEAST_REST_PER_WORK * (latest?.workSec ?? 0)),
      isSettled ? clamp(REST_PER_WORK * latest.workSec, SHORTEST_REST_SEC, LONGEST_REST_SEC) : 0,
    );
    if (latest && revision !== latest.revision && nowSec < latest.atSec + restSec) return latest.verdict;
    const startMs = performance.now();
    const verdict = this.verdict(job, nowSec);
    // The first look reads the whole history, and says nothing of what the next will cost.
    const workSec = latest ? (performance.now() - startMs) / 1000 : 0;
    this.latest = { verdict, facts: this.facts(job), revision, atSec: nowSec, workSec };
    return verdict;
  }
}
