// One job under watch, and the verdict on it.

import { JobAnalysis } from '../analysis/job-analysis.ts';
import type { JobFacts, JobOutline } from '../analysis/job-facts.ts';
import type { Job } from '../analysis/jobs/job.ts';
import { verdictOn } from '../diagnose/verdict.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Verdict } from '../model/verdict.ts';
import * as surroundings from '../probes/surroundings.ts';

const SHORTEST_REST_SEC = 0.9;
const LONGEST_REST_SEC = 3;
/** A busy job is judged again only after this many times as long as the last judgement took. */
const REST_PER_WORK = 400;

export class JobWatch {
  private readonly analysis: JobAnalysis;
  private latest?: { verdict: Verdict; facts: JobFacts; revision: number; restUntilSec: number };

  constructor(options: JobOptions) {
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

  verdict(job: Job, nowSec: number): Verdict {
    return verdictOn(this.facts(job), nowSec, surroundings);
  }

  /** For a screen that asks several times a second: it may be a moment old while data flows. */
  recentVerdict(job: Job, nowSec: number): Verdict {
    const { latest } = this;
    const { revision } = job;
    const isResting =
      latest?.verdict.state === 'running' && latest.verdict.speed?.isSteady && nowSec < latest.restUntilSec;
    if (isResting && revision !== latest.revision) return latest.verdict;
    const startMs = performance.now();
    const verdict = this.verdict(job, nowSec);
    const restSec = Math.min(
      LONGEST_REST_SEC,
      Math.max(SHORTEST_REST_SEC, (REST_PER_WORK * (performance.now() - startMs)) / 1000),
    );
    this.latest = { verdict, facts: this.facts(job), revision, restUntilSec: nowSec + restSec };
    return verdict;
  }
}
