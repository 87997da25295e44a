// Running, stalled, or over. Silence alone is no alarm: a stall takes evidence that the job had more to do.

import type { Environment } from '../../model/environment.ts';
import type { JobState } from '../../model/verdict.ts';
import type { FileLog } from '../../store/file-log.ts';
import { stageOf } from '../failure/after-the-end.ts';
import type { JobFacts } from '../job-facts.ts';
import { filesOldestFirst, fileTimeSec } from '../jobs/write-order.ts';
import { type JobOutcome, slurmOutcome } from './outcome.ts';
import {
  type Departure,
  hasStepsToLog,
  type LivingProcess,
  mayGoOn,
  runsElsewhereToo,
  wasCutShort,
} from './processes.ts';
import { START_UP_SEC, type StallTimeout, stallTimeoutOf } from './stall-timeout.ts';
import { startUpSec } from './start-up.ts';

/** A job that has been silent for longer than this is idle, even with steps left. */
const FORGOTTEN_SEC = 3 * 24 * 3600;
const QUIET_GAPS = 3;
const LEAST_QUIET_SEC = 10;

/** What only the host we run on can say. */
export interface LogHost {
  /** Whether the process that wrote the file is still there, on this host. */
  writerOf(file: { path: string; host?: string; pid?: number }): 'alive' | 'suspended' | undefined;
  mountDelaySec(path: string): number;
  /** It may search this host's processes. */
  livingProcesses(): LivingProcess[];
  departure?: Departure;
}

export interface Liveness extends StallTimeout {
  state: JobState;
  isQuiet: boolean;
  silentSec: number;
  outcome?: JobOutcome;
  /** Set when the state rests on it. */
  departure?: Departure;
  writer?: { pid?: number; isSuspended: boolean };
  /** Set in a stall. Its processes are on this host, even if no log names one. */
  isOnThisHost?: boolean;
}

export function livenessOf(facts: JobFacts, { nowSec, slurm }: Environment, logHost: LogHost): Liveness {
  const { job, stepsLeft, openSpan } = facts;
  const attemptStartSec = slurm?.startSec ?? -Infinity;
  const isOfEarlierAttempt = job.lastDataSec < attemptStartSec;
  const logged = isOfEarlierAttempt ? undefined : facts.outcome;
  const outcome = slurm ? slurmOutcome(slurm, logged) : logged;
  const files = job.files;
  const silentSec = Math.max(0, nowSec - job.lastDataSec);
  const speeds = [facts.speed, facts.wallSpeed].filter((speed) => speed !== undefined);
  const mountDelaySec = logHost.mountDelaySec(job.diskFolder);
  const timeout = stallTimeoutOf({
    files,
    speeds,
    loggingInterval: facts.loggingInterval,
    openSpan: openSpan?.group,
    mountDelaySec,
  });
  const isQuiet = silentSec > Math.max(LEAST_QUIET_SEC, QUIET_GAPS * (timeout.gapSec ?? Infinity));
  const inState = (state: JobState): Liveness => ({
    ...timeout,
    state,
    silentSec,
    outcome,
    isQuiet: isQuiet && state === 'running',
  });

  if (slurm?.status === 'queued') return inState('waiting');
  if (slurm?.status === 'running' && isOfEarlierAttempt)
    return inState(nowSec - attemptStartSec <= START_UP_SEC + timeout.limitSec ? 'waiting' : 'stalled');
  if ((stepsLeft === 0 && (!openSpan || outcome?.state)) || outcome?.state === 'finished') {
    // After the last step only the save matters: an error while shutting down is not a failed training.
    const isLost = outcome?.isConfirmed || (outcome?.failure !== undefined && stageOf(outcome.failure) === 'save');
    return inState(isLost ? 'failed' : 'finished');
  }
  const { limitSec } = timeout;
  const { departure } = logHost;
  const hasGone = departure !== undefined && !runsElsewhereToo(facts, departure);
  if (outcome?.state) {
    const isDoubted = outcome.isDoubted && !outcome.isConfirmed && silentSec <= limitSec && !hasGone;
    // Spares the search for processes where nothing has been written for long.
    const isRecent = slurm?.status !== 'failed' && nowSec - fileTimeSec(job.allFiles) <= START_UP_SEC + limitSec;
    const times = { lastDataSec: job.lastDataSec, nowSec, limitSec };
    const goesOn = isDoubted || (isRecent && mayGoOn(outcome, logHost.livingProcesses(), times));
    return inState(goesOn ? 'running' : 'failed');
  }
  if (hasGone) return { ...inState(wasCutShort(facts, departure, limitSec) ? 'failed' : 'idle'), departure };
  if (silentSec <= limitSec) return { ...inState('running'), departure };

  const writer = liveWriter(files, logHost);
  const hasStepsLeft = hasStepsToLog(facts);
  const hasMoreToDo = openSpan !== undefined || (hasStepsLeft && timeout.gapSec !== undefined);
  const isAlive = writer !== undefined || slurm?.status === 'running';
  const isStillThere =
    writer?.isSuspended || (isAlive && timeout.gapSec !== undefined && (stepsLeft === undefined || hasStepsLeft));
  const isStalled = isStillThere || (hasMoreToDo && silentSec < FORGOTTEN_SEC);
  if (!isStalled) return { ...inState('idle'), writer };
  const isStartingUp = nowSec - startUpSec(facts) <= START_UP_SEC + timeout.limitSec;
  if (isStartingUp) return inState('running');
  return { ...inState('stalled'), writer, isOnThisHost: writer !== undefined || logHost.livingProcesses().length > 0 };
}

function liveWriter(files: readonly FileLog[], { writerOf }: LogHost): Liveness['writer'] {
  const newest = filesOldestFirst(files).reverse().slice(0, 8);
  for (const { origin, knownFacts } of newest) {
    const found = writerOf({ path: origin.path, host: knownFacts.host, pid: knownFacts.pid });
    if (found) return { pid: knownFacts.pid, isSuspended: found === 'suspended' };
  }
  return undefined;
}
