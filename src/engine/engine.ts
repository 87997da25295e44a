// Turns the logs and the hardware readings into snapshots for the screen.
import type { Job } from '../analysis/jobs/job.ts';
import { largest } from '../analysis/numbers/robust.ts';
import { inPhaseOrder } from '../analysis/phases.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { JobView, Snapshot, ViewRequest } from '../model/snapshot.ts';
import { Digests } from '../store/digests.ts';
import type { Baseline } from './baseline.ts';
import { HardwareHistory } from './hardware-history.ts';
import { chooseJob } from './job-choice.ts';
import { JobWatch } from './job-watch.ts';
import type { Logs } from './logs.ts';
import { metricRows } from './metric-rows.ts';
import { ReadProgress } from './read-progress.ts';
import { spanRows } from './span-rows.ts';

const PROBLEMS_SHOWN = 5;
/** A held-back line is normal in a file that is being written. */
const QUIET_BEFORE_NOTE_SEC = 10;

export class Engine {
  readonly hardware = new HardwareHistory();
  private readonly digests = new Digests();
  private watch: JobWatch;
  private shown?: Job;
  private readonly progress: ReadProgress;

  constructor(
    readonly logs: Logs,
    private readonly options: JobOptions = {},
    readonly baseline?: Baseline,
  ) {
    this.progress = new ReadProgress(logs);
    this.watch = new JobWatch(options);
  }

  snapshot(view: ViewRequest, nowSec: number): Snapshot {
    const { logs } = this;
    const { jobs, problems } = logs;
    // While the first read goes on, the job on screen is only the newest so far.
    const job = chooseJob(jobs, this.progress.hasCaughtUp ? this.shown : undefined, nowSec);
    if (job?.home !== this.shown?.home) this.watch = new JobWatch(this.options);
    this.shown = job;
    const isQuiet = (lastSec: number): boolean => nowSec - lastSec > QUIET_BEFORE_NOTE_SEC;
    const loading = this.progress.look();
    return {
      logdirs: logs.tails.map((tail, at) => ({ path: logs.logdirs[at]!, exists: tail.rootExists ?? true })),
      loading,
      job: job && this.jobView(job, view, nowSec, loading !== undefined),
      jobCount: jobs.length,
      baseline: this.baseline?.view(job && !loading ? this.watch.recentFacts : undefined, nowSec),
      problems: problems.slice(0, PROBLEMS_SHOWN),
      problemCount: problems.length,
      notes: (job?.files ?? logs.store.files).flatMap(({ note, arrivals }) =>
        note && isQuiet(arrivals.lastSec) ? note : [],
      ),
      hardware: this.hardware.view,
    };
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
      ranks: job.ranks.length,
      window: view.window,
      metrics: metricRows(outline, verdict?.findings ?? [], view, this.digests),
      spans: spanRows(outline.spans, view, this.digests, nowSec, endedSec),
      phases: inPhaseOrder(job.runs.flatMap((run) => run.phases)).slice(0, view.rows),
    };
  }
}
