// Joins a job to the one it resumes, where each attempt or requeue writes a new folder.
import { variesWithAttempt } from '../../conventions/settings.ts';
import { isTrainingLoss } from '../../conventions/tags.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Points } from '../../store/points.ts';
import { Run } from '../../store/run.ts';
import type { Series } from '../../store/series.ts';
import { intervalOf, lastStepOf } from '../metrics/metric.ts';
import type { Job } from './job.ts';
import { settingsOf } from './settings.ts';
import { endedBefore, mayHaveEndedBefore, type TimeSpan } from './time-span.ts';
import { oldestFirst } from './write-order.ts';

/** A buffered writer loses its last few points when it is killed, though the checkpoint after them was saved. */
const LOST_INTERVALS = 3;
const LOST_SHARE = 0.02;

interface AttemptJob {
  job: Job;
  /** The job it has been joined to, or its own. */
  whole: Job;
  span: TimeSpan;
  tag: string;
  points: Points;
  isResumed: boolean;
}

const filesOf = ({ job }: AttemptJob): readonly FileLog[] => job.files;

export function joinResumes(jobs: Job[]): Job[] {
  const attempts = jobs.length < 2 ? [] : oldestFirst(jobs.flatMap(attemptOf), filesOf);
  const joined = new Set<Job>();
  for (const attempt of attempts.filter(startsMidway)) {
    const resumed = bestMatch(
      attempt,
      attempts.filter((earlier) => continues(attempt, earlier)),
    );
    if (!resumed) continue;
    resumed.isResumed = true;
    attempt.whole = resumed.whole;
    joined.add(attempt.job);
  }
  // Jobs are merged last, because the comparisons above need single attempts.
  for (const { job, whole } of attempts) if (whole !== job) whole.absorb(job);
  return jobs.filter((job) => !joined.has(job));
}

const longestOf = (series: readonly Series[]): Series | undefined =>
  series.reduce<Series | undefined>(
    (best, each) => (best && best.points.length >= each.points.length ? best : each),
    undefined,
  );

const knownCandidates = new WeakMap<Run, { revision: number; series: Series[] }>();

/** The few of a run's series that could be its job's main one. Jobs are grouped again and again while a sweep loads. */
function candidatesOf(run: Run): Series[] {
  const known = knownCandidates.get(run);
  if (known?.revision === run.revision) return known.series;
  const all = Run.briefly([run], () => run.series);
  const losses = all.filter(({ tag }) => isTrainingLoss(tag));
  const pool = losses.length > 0 ? losses : all;
  const series = [longestOf(pool.filter(isOwn)), pool.find((each) => !isOwn(each))].filter(
    (each) => each !== undefined,
  );
  knownCandidates.set(run, { revision: run.revision, series });
  return series;
}

/** False for trainer_state.json, which repeats the history of earlier attempts. */
const isOwn = ({ source }: Series): boolean => source !== 'trainer_state.json';

function attemptOf(job: Job): AttemptJob | [] {
  const series = job.runs.flatMap(candidatesOf);
  const losses = series.filter(({ tag }) => isTrainingLoss(tag));
  const isAlone = job.runs.reduce((count, { tags }) => count + tags.length, 0) === 1;
  const main = longestOf((losses.length > 0 ? losses : series).filter((each) => isAlone || isOwn(each)));
  if (!main?.points.length) return [];
  return { job, whole: job, span: job.timeSpan, tag: main.tag, points: main.points, isResumed: false };
}

/** A job that starts from scratch logs its first point within one interval. */
function startsMidway({ points }: AttemptJob): boolean {
  return points.stepAt(0) > Math.max(1, intervalOf(points) ?? 0);
}

function continues(attempt: AttemptJob, earlier: AttemptJob): boolean {
  if (
    earlier === attempt ||
    earlier.isResumed ||
    earlier.tag !== attempt.tag ||
    !mayHaveEndedBefore(earlier.span, attempt.span)
  )
    return false;
  const [first, last] = [attempt.points.stepAt(0), lastStepOf(earlier.points)!];
  const interval = Math.max(intervalOf(earlier.points) ?? 1, intervalOf(attempt.points) ?? 1);
  const reach = last + Math.max(LOST_INTERVALS * interval, LOST_SHARE * last);
  return (
    first > earlier.points.stepAt(0) - (startsMidway(earlier) ? 1 : 0) &&
    first <= reach &&
    !differInSettings(attempt.job, earlier.job)
  );
}

function differInSettings(a: Job, b: Job): boolean {
  const others = settingsOf(b.allFiles);
  return [...settingsOf(a.allFiles)].some(
    ([name, value]) =>
      others.has(name) && JSON.stringify(others.get(name)) !== JSON.stringify(value) && !variesWithAttempt(name),
  );
}

/** The closest by name and then the latest. Among members of a sweep that nothing tells apart, none. */
function bestMatch(attempt: AttemptJob, candidates: AttemptJob[]): AttemptJob | undefined {
  const sharedNameLength = ({ job }: AttemptJob): number =>
    sharedStart(job.home.replace(/\d+[^/]*$/, ''), attempt.job.home);
  const [best, next] = oldestFirst(candidates, filesOf)
    .reverse()
    .sort((a, b) => sharedNameLength(b) - sharedNameLength(a));
  if (!best || !next || sharedNameLength(best) > sharedNameLength(next) || endedBefore(next.span, best.span))
    return best;
  const byFullName = candidates.map(({ job }) => sharedStart(job.home, attempt.job.home));
  const closest = candidates.filter((_, at) => byFullName[at] === Math.max(...byFullName));
  return closest.length === 1 ? closest[0] : undefined;
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
