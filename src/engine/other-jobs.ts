import type { Job } from '../analysis/jobs/job.ts';
import type { OtherJob, Snapshot } from '../model/snapshot.ts';
import { isAlive } from '../model/verdict.ts';
import { Run } from '../store/run.ts';
import type { Engine } from './engine.ts';
import { RECENT_SEC } from './job-choice.ts';
import { sortedBy } from './sorted-by.ts';

const SLICE_MS = 30;
const REST_SEC = 3;
/** Each keeps its analysis in memory, and has its processes watched. Any more are analysed anew each time. */
const MOST_KEPT = 64;
/** A job that was killed without a word stays `stalled` for good. */
const LONGEST_SILENCE_SEC = 86_400;

interface Tracked {
  /** Of its own runs, when it was last judged or was first seen. */
  revision: number;
  atSec: number;
  isAlive: boolean;
  /** It was there at the start, and has not been judged since. */
  isFromBefore: boolean;
}

export class OtherJobs {
  private tracked?: Map<string, Tracked>;

  constructor(private readonly engine: Engine) {}

  /** Those that were due, as far as one slice of time allows. */
  judgeDue({ job: shown, verdict: shownVerdict, loading }: Snapshot, nowSec: number): OtherJob[] {
    const { engine } = this;
    // What Slurm says of the job that --job names is not true of its neighbours.
    if (loading || engine.environment.slurm) return [];
    const entries = this.track(nowSec);
    const own = entries.find(({ job }) => job.key === shown?.key);
    if (own && shownVerdict) Object.assign(own.known, { isAlive: isAlive(shownVerdict.state), isFromBefore: false });
    const due = entries.filter((entry) => entry !== own && isDue(entry.job, entry.known, nowSec));
    const deadlineMs = performance.now() + SLICE_MS;
    const judged: OtherJob[] = [];
    for (const { job, known } of sortedBy(due, ({ job, known }) => (isUntouched(job, known) ? nowSec : known.atSec))) {
      const { state, step, totalSteps, stepUnit, findings } = Run.briefly(job.runs, () =>
        engine.verdictOn(job, nowSec),
      );
      const isTraining = state === 'failed' || !engine.isBystander(job);
      const isOldNews = isUntouched(job, known) && !isAlive(state);
      const verdict = { state, step, totalSteps, stepUnit, findings };
      if (isTraining) judged.push({ key: job.key, name: engine.logs.jobName(job), verdict, isOldNews });
      const isWatched = isTraining && isAlive(state) && nowSec - job.lastDataSec < LONGEST_SILENCE_SEC;
      Object.assign(known, { revision: revisionOf(job), atSec: nowSec, isAlive: isWatched, isFromBefore: false });
      if (performance.now() > deadlineMs) break;
    }
    if (own) engine.environment.machines.measureLimitsOf(own.job);
    const kept = entries.filter(({ known }) => known.isAlive && !known.isFromBefore).slice(0, MOST_KEPT);
    engine.alsoJudged = kept.map(({ job }) => job.key);
    return judged;
  }

  private track(nowSec: number): { job: Job; known: Tracked }[] {
    const before = this.tracked;
    const firstSight = (job: Job): Tracked =>
      before
        ? { revision: -1, atSec: -Infinity, isAlive: true, isFromBefore: false }
        : {
            revision: revisionOf(job),
            atSec: -Infinity,
            isAlive: nowSec - job.recency < RECENT_SEC,
            isFromBefore: true,
          };
    const entries = this.engine.wantedJobs.map((job) => ({ job, known: before?.get(job.key) ?? firstSight(job) }));
    this.tracked = new Map(entries.map(({ job, known }) => [job.key, known]));
    return entries;
  }
}

/** Not `job.revision`, which also moves with a file above the job that its neighbours share. */
const revisionOf = ({ runs }: Job): number => runs.reduce((sum, run) => sum + run.revision, 0);

const isUntouched = (job: Job, known: Tracked): boolean => known.isFromBefore && known.revision === revisionOf(job);

const isDue = (job: Job, known: Tracked, nowSec: number): boolean =>
  (known.isAlive || known.revision !== revisionOf(job)) && Math.abs(nowSec - known.atSec) >= REST_SEC;
