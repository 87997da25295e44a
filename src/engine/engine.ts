// Turns the logs and the hardware readings into snapshots for the screen.

import type { JobFacts } from '../analysis/job-facts.ts';
import type { Job } from '../analysis/jobs/job.ts';
import { largest } from '../analysis/numbers/robust.ts';
import { inPhaseOrder } from '../analysis/phases.ts';
import { verdictWithoutData } from '../diagnose/verdict.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { JobView, Snapshot, ViewRequest } from '../model/snapshot.ts';
import { Digests } from '../store/digests.ts';
import type { Baseline } from './baseline.ts';
import { hardwareView } from './hardware-view.ts';
import { chooseJob } from './job-choice.ts';
import { JobWatch } from './job-watch.ts';
import type { Logs } from './logs.ts';
import { MemoryBudget } from './memory-budget.ts';
import { metricRows } from './metric-rows.ts';
import { Outside } from './outside.ts';
import { ranksView } from './ranks-view.ts';
import { ReadProgress } from './read-progress.ts';
import { spanRows } from './span-rows.ts';

const PROBLEMS_SHOWN = 5;
/** A held-back line is normal in a file that is being written. */
const QUIET_BEFORE_NOTE_SEC = 10;

export class Engine {
  private readonly digests = new Digests();
  private watch: JobWatch;
  private readonly budget: MemoryBudget;
  private window = 0;
  private shown?: Job;
  private readonly progress: ReadProgress;

  constructor(
    readonly logs: Logs,
    private readonly options: JobOptions = {},
    readonly baseline?: Baseline,
    readonly outside = new Outside(logs),
    memoryBytes?: number,
  ) {
    this.budget = new MemoryBudget(logs.store, this.digests, memoryBytes);
    this.progress = new ReadProgress(logs);
    this.watch = new JobWatch(options, outside);
  }

  /** Call after each turn of reading. */
  keepWithinMemory(nowSec: number): void {
    const watched = (): JobFacts[] => {
      const job = this.choose(nowSec);
      return job ? [this.watch.facts(job)] : [];
    };
    this.budget.enforce(watched, this.window);
  }

  snapshot(view: ViewRequest, nowSec: number): Snapshot {
    const { logs } = this;
    const { jobs, problems } = logs;
    const job = this.choose(nowSec);
    if (view.window !== 'all') this.window = view.window;
    const isQuiet = (lastSec: number): boolean => nowSec - lastSec > QUIET_BEFORE_NOTE_SEC;
    const loading = this.progress.look();
    const jobView = job && this.jobView(job, view, nowSec, loading !== undefined);
    const hasEnded = !['running', 'stalled', undefined].includes(jobView?.verdict?.state);
    return {
      logdirs: logs.logdirs.map((path, at) => ({ path, exists: logs.tails[at]!.rootExists ?? true })),
      loading,
      job: jobView,
      verdict: job ? jobView?.verdict : verdictWithoutData(this.outside.slurm?.job),
      jobCount: jobs.length,
      baseline: this.baseline?.view(job && !loading ? this.watch.recentFacts : undefined, nowSec),
      problems: problems.slice(0, PROBLEMS_SHOWN),
      problemCount: problems.length,
      notes: (job?.files ?? logs.store.files).flatMap(({ note, arrivals }) =>
        note && isQuiet(arrivals.lastSec) ? note : [],
      ),
      hardware: hardwareView(this.outside.nodesOf(job, nowSec, hasEnded), 0, view.rows),
      slurm: this.outside.slurm,
    };
  }

  private choose(nowSec: number): Job | undefined {
    // While the first read goes on, the job on screen is only the newest so far.
    const job = chooseJob(this.logs.jobs, this.progress.hasCaughtUp ? this.shown : undefined, nowSec);
    if (job?.home !== this.shown?.home) this.watch = new JobWatch(this.options, this.outside);
    this.shown = job;
    return job;
  }

  private jobView(job: Job, view: ViewRequest, nowSec: number, isLoading: boolean): JobView {
    const outline = this.watch.outline(job);
    const verdict = isLoading ? undefined : this.watch.recentVerdict(job, nowSec);
    const hasEnded = verdict && verdict.state !== 'running' && verdict.state !== 'stalled';
    const endedSec = hasEnded
      ? largest(outline.spans?.files.map((file) => file.lastSec + file.arrivals.clockOffsetSec) ?? [])
      : undefined;
    return {
      name: this.logs.jobName(job),
      step: outline.step,
      lastDataSec: job.lastDataSec,
      verdict,
      rankCount: job.ranks.length,
      ranks: verdict && ranksView(this.watch.recentFacts!, 0, view.rows),
      freeBytes: verdict && !hasEnded ? this.outside.storageOf(job, nowSec)?.freeBytes : undefined,
      window: view.window,
      metrics: metricRows(outline, verdict?.findings ?? [], view, this.digests),
      spans: spanRows(outline.spans, view, this.digests, nowSec, endedSec),
      phases: inPhaseOrder(job.runs.flatMap((run) => run.phases)).slice(0, view.rows),
    };
  }
}
