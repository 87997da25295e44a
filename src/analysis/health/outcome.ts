// How the logs say the job ended. What an earlier attempt said no longer counts.

import { attemptInPath } from '../../conventions/folders.ts';
import type { FormatTraits } from '../../model/format-traits.ts';
import type { SlurmJob } from '../../model/slurm.ts';
import type { FileLog } from '../../store/file-log.ts';
import { classify, classifyIn } from '../failure/classified.ts';
import { type Failure, rootCauseOf } from '../failure/root-cause.ts';
import { trainingEvidenceIn } from '../failure/training-evidence.ts';
import { type Job, rankOf } from '../jobs/job.ts';
import { largest } from '../numbers/robust.ts';
import { withCurrentOutcome } from './current-outcomes.ts';

export interface JobOutcome {
  /** Missing when all that is known is `stray`. */
  state?: 'finished' | 'failed';
  /** If the state is `finished`, this error came after the end. */
  failure?: Failure;
  /** An error in a log near the job's that may be another program's. */
  stray?: Failure;
  /** The program may have caught the error, or it may be another program's. Only silence settles it. */
  isDoubted?: boolean;
  /** Whether more than printed text says that it failed, such as an exit code. */
  isConfirmed?: boolean;
  /** By this host's clock. A console's times are left out, since it does not name their zone. */
  endedSec?: number;
  /** The traits of the log that says that the job finished. */
  traits?: FormatTraits;
}

/** The files whose outcome is that of the latest attempt. */
export function currentOutcomeFiles(job: Job): FileLog[] {
  const lastAttempt = largest(job.allFiles.map(({ origin }) => attemptInPath(origin.path) ?? 0));
  return withCurrentOutcome(job).filter(({ origin }) => (attemptInPath(origin.path) ?? lastAttempt) === lastAttempt);
}

/** As far as the logs show it. */
export const rankCountOf = (job: Job): number =>
  largest(job.allFiles.map((file) => Math.max(file.knownFacts.worldSize ?? 0, (rankOf(file) ?? -1) + 1)));

export function outcomeOf(job: Job): JobOutcome | undefined {
  const current = currentOutcomeFiles(job);
  if (current.length === 0) return undefined;
  const hasData = job.runs.some((run) => run.hasData);
  const evidenceIn = (file: FileLog): ReturnType<typeof trainingEvidenceIn> =>
    hasData && file.origin.traits.isConsole && file.holdsOnlyFailure ? trainingEvidenceIn(file) : 'sure';
  const isStray = (file: FileLog): boolean =>
    evidenceIn(file) === 'other program' ||
    (evidenceIn(file) === 'none' && !job.runs.some(({ folder }) => folder === file.origin.folder));
  const own = current.filter((file) => !isStray(file));
  const failed = own.filter(({ knownFacts }) => knownFacts.outcome?.state === 'failed');
  const failure = failureIn(own, job);
  const ends = own.flatMap(({ origin, knownFacts, arrivals }) => {
    const sec = origin.traits.isConsole ? undefined : knownFacts.outcome?.endedSec;
    return sec === undefined ? [] : sec + arrivals.clockOffsetSec;
  });
  return {
    state: failed.length > 0 ? 'failed' : own.length > 0 ? 'finished' : undefined,
    failure,
    isDoubted: failure?.mayBeCaught || failed.every((file) => evidenceIn(file) !== 'sure'),
    stray: failureIn(current.filter(isStray), job),
    isConfirmed: failed.some(({ origin }) => !origin.traits.isConsole),
    endedSec: ends.length > 0 ? largest(ends) : undefined,
    traits: own[0]?.origin.traits,
  };
}

function failureIn(files: readonly FileLog[], job: Job): Failure | undefined {
  if (!files.some(({ knownFacts }) => knownFacts.outcome?.incidents)) return undefined;
  const rankCount = rankCountOf(job);
  const incidents = files.flatMap((file) => classifyIn(file, file.knownFacts.outcome?.incidents ?? [], rankCount));
  return rootCauseOf(incidents, rankCount);
}

/** Slurm knows why it ended a job. For a job that ended by itself, the logs have the better words. */
export function slurmOutcome(
  { status, state, reason = '', outputs }: SlurmJob,
  logged?: JobOutcome,
): JobOutcome | undefined {
  if (status !== 'failed' && status !== 'completed') return logged;
  // A batch script can go on, and succeed, after the training in it has failed.
  if (logged?.state === 'failed' && (status === 'completed' || state === 'FAILED'))
    return { ...logged, isConfirmed: logged.isConfirmed || status === 'failed' };
  if (status === 'completed') return { state: 'finished' };
  const incident = classify({ kind: 'exit', text: reason }, outputs.at(-1) ?? "the job's output", undefined);
  return { state: 'failed', failure: rootCauseOf([incident], 0), isConfirmed: true };
}

/** When a job that is over ended. One that hung was stopped long after its last data. */
export const endedSecOf = (job: Job, outcome: JobOutcome | undefined): number =>
  Math.max(job.lastDataSec, outcome?.endedSec ?? -Infinity);
