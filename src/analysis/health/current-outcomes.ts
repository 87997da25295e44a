// Which of the outcomes in a job's logs are about its latest attempt. Times and steps inside the logs decide where they
// can. File times are the last resort, and count only when they are far apart.

import { isTrainingLoss } from '../../conventions/tags.ts';
import { isDate, SAME_FILE_TIME_SEC } from '../../store/arrivals.ts';
import type { FileLog } from '../../store/file-log.ts';
import { groupBy } from '../group-by.ts';
import { type Job, rankOf } from '../jobs/job.ts';
import { endedBefore, timeSpanOf } from '../jobs/time-span.ts';
import { filesOldestFirst, fileTimeSec } from '../jobs/write-order.ts';
import { largest, smallest } from '../numbers/robust.ts';

/** Other ranks and buffered writers go on for a moment after the end is announced. */
const AFTERMATH_SEC = 10;
/** An error can come this long after the last data. NCCL waits 30 minutes by default. */
const LONGEST_DYING_SEC = 3600;

/** The files whose outcome still holds. */
export function withCurrentOutcome(job: Job): FileLog[] {
  const hasOutcome = (file: FileLog): boolean => file.knownFacts.outcome !== undefined;
  const candidates = [
    ...job.contextRuns.flatMap((run) => run.files.filter((file) => hasOutcome(file) && isAbout(file, job))),
    ...job.runs.flatMap((run) => run.files.filter(hasOutcome)),
  ];
  if (candidates.length === 0) return [];
  const byWriter = groupBy(job.files, writerOf);
  const latest = latestFiles(job.files);
  const restartSec = lastRestartSec(job.files);
  return candidates.filter((file) => {
    const own = file.hasData ? [file] : (byWriter.get(writerOf(file)) ?? []);
    const others = latest.filter((other) => other !== file);
    if (others.some((other) => isLaterAttempt(other, file, own))) return false;
    if (isFinishOfEarlierAttempt(file, job, latest)) return false;
    // MLflow sets a run's status back when the run goes on, so the status holds for all of that run's data.
    const covered = file.origin.traits.isConsole || endedSecOf(file) !== undefined ? [file] : own;
    if (others.some((other) => !covered.includes(other) && wentOn(other, file, covered))) return false;
    return own.some(isDated) || endedSecOf(file) !== undefined || restartSec <= file.onDisk.modifiedSec + AFTERMATH_SEC;
  });
}

/** An error log in a folder above several jobs is about the one that stopped just before it was written. */
function isAbout(file: FileLog, job: Job): boolean {
  if (file.origin.folder.startsWith(`${job.home}/`)) return true;
  if (file.onDisk.modifiedSec > fileTimeSec(job.files) + LONGEST_DYING_SEC) return false;
  const isBelow = (other: Job): boolean => other.contextRuns.some((run) => run.folder === file.origin.folder);
  const { recency } = job;
  return !job.peers?.jobs.some((other) => isBelow(other) && other.recency > recency + LONGEST_DYING_SEC);
}

/** The same for the files of one source, and for `slurm-7.out` and `slurm-7.err`. */
function writerOf({ origin: { folder, format, source, traits } }: FileLog): string {
  return `${folder}\0${format}\0${traits.isConsole ? source.replace(/\.(out|err|log)$/, '') : source}`;
}

/** Of each format, the files that are last by some measure. With thousands of ranks, only these are compared. */
function latestFiles(files: readonly FileLog[]): FileLog[] {
  const measures: ((file: FileLog) => number | undefined)[] = [
    (file) => (isDate(file.firstSec) ? file.firstSec : undefined),
    (file) => (isDated(file) ? file.lastSec : undefined),
    (file) => lossStepsIn(file)?.first,
    (file) => file.arrivals.lastSec,
  ];
  const latest = new Map<string, { file: FileLog; value: number }>();
  for (const file of files) {
    for (const [at, measure] of measures.entries()) {
      const [key, value] = [`${at} ${file.origin.format}`, measure(file)];
      if (value !== undefined && value > (latest.get(key)?.value ?? -Infinity)) latest.set(key, { file, value });
    }
  }
  return [...new Set([...latest.values()].map(({ file }) => file))];
}

/** Whether `other` began after the attempt that wrote `file` and the data in `own`. */
function isLaterAttempt(other: FileLog, file: FileLog, own: FileLog[]): boolean {
  const endedSec = endedSecOf(file);
  if (endedSec !== undefined && hasAbsoluteTimes(other)) {
    // A rank can fail before a slower one has begun.
    const isOtherRank = rankOf(file) !== undefined && rankOf(file) !== rankOf(other);
    if (other.firstSec > endedSec + (isOtherRank ? SAME_FILE_TIME_SEC : 0)) return true;
  }
  if (other.origin.format !== file.origin.format || own.length === 0 || own.includes(other)) return false;
  const lastSec = lastDateIn(own);
  if (lastSec !== undefined && isDate(other.firstSec)) return other.firstSec > lastSec;
  const [before, after] = [own.map(lossStepsIn).find(Boolean), lossStepsIn(other)];
  if (!before || !after || endedBefore(timeSpanOf([other]), timeSpanOf([file]))) return false;
  return after.first > before.first && after.last > before.last;
}

/**
 * A console log with no steps or dates has only its name to place it: in a job that was resumed, `train2.log` follows
 * `train1.log`. That is too weak to dismiss an error, since the two may be different workers'.
 */
function isFinishOfEarlierAttempt(file: FileLog, job: Job, latest: FileLog[]): boolean {
  if (file.hasData || !file.origin.traits.isConsole || file.knownFacts.outcome?.state !== 'finished') return false;
  const nameOf = (log: FileLog): string => `${rankOf(log)} ${log.origin.path.replace(/\d+(?=[^/]*$)/g, '')}`;
  const name = nameOf(file);
  if (filesOldestFirst(job.allFiles.filter((other) => nameOf(other) === name)).at(-1) === file) return false;
  return job.files.some((earlier) => latest.some((other) => isLaterAttempt(other, earlier, [earlier])));
}

/**
 * Whether `other` got data well after the outcome in `file`. `covered` are the files whose data came before that
 * outcome.
 */
function wentOn(other: FileLog, file: FileLog, covered: FileLog[]): boolean {
  const wasWatched = other.arrivals.seen > 0;
  const slackSec = wasWatched ? AFTERMATH_SEC : SAME_FILE_TIME_SEC;
  const endedSec = endedSecOf(file);
  const earliestSec = endedSec ?? lastDateIn(covered);
  const isSameZone = other.origin.traits.isConsole === file.origin.traits.isConsole;
  if (earliestSec !== undefined && isDated(other) && isSameZone) {
    if (other.lastSec <= earliestSec + slackSec) return false;
    if (endedSec !== undefined) return true;
  }
  // A copy makes a file's time later than its data's, and never earlier.
  const dataSec = Math.min(other.arrivals.lastSec, hasAbsoluteTimes(other) && !wasWatched ? other.lastSec : Infinity);
  return dataSec > file.onDisk.modifiedSec + slackSec;
}

/** When the job last began a log of its loss after an earlier one had ended. -Infinity if it never did. */
function lastRestartSec(files: readonly FileLog[]): number {
  // If a log's date is later than its file's time, the two clocks differ and cannot be compared.
  const dated = files.filter((file) => hasAbsoluteTimes(file) && file.firstSec <= file.onDisk.modifiedSec);
  const training = dated.filter((file) => lossStepsIn(file) !== undefined);
  const lastStartSec = largest(training.map((file) => file.firstSec));
  return smallest(training.map((file) => file.lastSec)) < lastStartSec ? lastStartSec : -Infinity;
}

function lossStepsIn({ tracks, knownFacts }: FileLog): { first: number; last: number } | undefined {
  if (knownFacts.guessedSteps === 'counted') return undefined;
  for (const [tag, { columns }] of tracks) {
    if (columns.length > 0 && isTrainingLoss(tag))
      return { first: columns.stepAt(0), last: columns.stepAt(columns.length - 1) };
  }
  return undefined;
}

const isDated = (file: FileLog): boolean => isDate(file.lastSec);

/** A console prints local times, of a zone that it does not name. */
const hasAbsoluteTimes = (file: FileLog): boolean => isDate(file.firstSec) && !file.origin.traits.isConsole;

function lastDateIn(files: FileLog[]): number | undefined {
  const dated = files.filter(isDated);
  return dated.length > 0 ? largest(dated.map((file) => file.lastSec)) : undefined;
}

function endedSecOf({ knownFacts, origin, onDisk }: FileLog): number | undefined {
  const sec = origin.traits.isWrittenAtDeath ? onDisk.modifiedSec : knownFacts.outcome?.endedSec;
  return sec !== undefined && isDate(sec) ? sec : undefined;
}
