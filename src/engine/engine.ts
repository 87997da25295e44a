// Turns the logs and the hardware readings into snapshots for the screen.
import type { Job } from '../analysis/job.ts';
import { JobAnalysis } from '../analysis/job-analysis.ts';
import { inPhaseOrder } from '../analysis/phases.ts';
import type { JobView, Snapshot, ViewRequest } from '../model/snapshot.ts';
import { Digests } from '../store/digests.ts';
import { HardwareHistory } from './hardware-history.ts';
import { chooseJob } from './job-choice.ts';
import type { Logs } from './logs.ts';
import { metricRows, scaled } from './metric-rows.ts';
import { spanRows } from './span-rows.ts';

const PROBLEMS_SHOWN = 5;
/** A held-back line is normal in a file that is being written. */
const QUIET_BEFORE_NOTE_SEC = 10;
/** Less unread than this is an ordinary poll, not a load. */
const LOADING_BYTES = 4 * 1024 * 1024;

export class Engine {
  readonly hardware = new HardwareHistory();
  private readonly digests = new Digests();
  private analysis = new JobAnalysis();
  private shown?: Job;
  private hasCaughtUp = false;

  constructor(readonly logs: Logs) {}

  snapshot(view: ViewRequest, nowSec: number): Snapshot {
    const { logs } = this;
    const { jobs, problems } = logs;
    // While the first read goes on, the job on screen is only the newest so far.
    const job = chooseJob(jobs, this.hasCaughtUp ? this.shown : undefined, nowSec);
    if (job?.home !== this.shown?.home) this.analysis = new JobAnalysis();
    this.shown = job;
    this.hasCaughtUp ||= !logs.hasWork && logs.tails.every((tail) => tail.rootExists !== undefined);
    const isQuiet = (lastSec: number): boolean => nowSec - lastSec > QUIET_BEFORE_NOTE_SEC;
    return {
      logdirs: logs.tails.map((tail, at) => ({ path: logs.logdirs[at]!, exists: tail.rootExists ?? true })),
      loading: this.loading(),
      job: job && this.jobView(job, view, nowSec),
      jobCount: jobs.length,
      problems: problems.slice(0, PROBLEMS_SHOWN),
      problemCount: problems.length,
      notes: (job?.files ?? logs.store.files).flatMap(({ note, arrivals }) =>
        note && isQuiet(arrivals.lastSec) ? note : [],
      ),
      hardware: this.hardware.view,
    };
  }

  private loading(): Snapshot['loading'] {
    const { tails } = this.logs;
    const unreadBytes = tails.reduce((sum, tail) => sum + tail.unreadBytes, 0);
    if (this.hasCaughtUp && unreadBytes < LOADING_BYTES) return undefined;
    const counted = tails.flatMap((tail) => tail.files).filter((file) => file.format || file.hasBacklog);
    const totalBytes = counted.reduce((sum, file) => sum + file.sizeBytes, 0);
    return { readBytes: Math.max(0, totalBytes - unreadBytes), totalBytes };
  }

  private jobView(job: Job, view: ViewRequest, nowSec: number): JobView {
    const facts = this.analysis.update(job);
    const { stepTimes } = facts;
    return {
      name: this.logs.jobName(job),
      step: facts.step,
      lastDataSec: job.lastDataSec,
      stepTime: stepTimes && {
        summary: scaled(this.digests.of(stepTimes.points, view.window).summary, stepTimes.unitSec),
      },
      restarts: facts.restarts,
      ranks: job.ranks.length,
      window: view.window,
      metrics: metricRows(facts, view, this.digests),
      spans: spanRows(facts, view, this.digests, nowSec),
      phases: inPhaseOrder(job.runs.flatMap((run) => run.phases)).slice(0, view.rows),
    };
  }
}
