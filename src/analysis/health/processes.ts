// What a job's processes on this host add to its logs: that it has ended, or that an error has not ended it.
import { hasEarlyStopping } from '../../conventions/model-settings.ts';
import { shortHost } from '../hardware/job-nodes.ts';
import type { JobFacts } from '../job-facts.ts';
import { hasTrainRuntime } from '../metrics/metric.ts';
import type { JobOutcome } from './outcome.ts';
import { START_UP_SEC } from './stall-timeout.ts';

/** A total that is worked out from epochs can be this far off. */
const TOTAL_TOLERANCE = 0.01;
/** Processes are looked at about this often. */
const LOOK_SEC = 1;

/** The job's processes were seen on this host, and have all gone. */
export interface Departure {
  pid: number;
  host: string;
  atSec: number;
}

export interface LivingProcess {
  startSec: number;
  /** It is a launcher that starts its ranks again when one fails. */
  restartsRanks: boolean;
}

/** Whether steps were still to be logged. With less than one interval to go, the last would never have been. */
export function hasStepsToLog({ stepsLeft, loggingInterval = 1, axisPoints }: JobFacts): boolean {
  // A job that logs steps 0, 10, 20 of 30 ends at step 29.
  const endsBeforeTotal = loggingInterval > 1 && axisPoints?.length && axisPoints.stepAt(0) === 0;
  return stepsLeft !== undefined && stepsLeft - (endsBeforeTotal ? 1 : 0) >= loggingInterval;
}

/**
 * Whether a job whose processes have gone has failed. Only their parent sees the exit code, so this is true only if
 * steps were left and nothing in the logs explains a normal end.
 */
export function wasCutShort(facts: JobFacts, { atSec }: Departure, limitSec: number): boolean {
  const { job, stepsLeft = 0, totalSteps = 0, speed, settings, metrics } = facts;
  if (!hasStepsToLog(facts) || stepsLeft <= TOTAL_TOLERANCE * totalSteps) return false;
  const stopsEarly =
    job.files.some(({ knownFacts }) => knownFacts.seemsToEnd) || hasTrainRuntime(metrics) || hasEarlyStopping(settings);
  // An event writer that is never closed loses its last points.
  const unloggedSec = atSec - job.lastDataSec;
  const hadTimeToFinish =
    job.files.every(({ origin }) => origin.traits.isEventFile) &&
    unloggedSec <= limitSec &&
    stepsLeft * (speed?.stepTimeSec.mean ?? Infinity) <= unloggedSec + LOOK_SEC;
  return !stopsEarly && !hadTimeToFinish;
}

/** An elastic job goes on without one of its hosts. An earlier attempt's hosts do not count. */
export function runsElsewhereToo({ job }: JobFacts, { host, atSec }: Departure): boolean {
  return job.files.some(
    ({ knownFacts, arrivals }) =>
      knownFacts.host !== undefined &&
      shortHost(knownFacts.host) !== shortHost(host) &&
      arrivals.lastSec > atSec - START_UP_SEC,
  );
}

/** Whether the job may yet go on after the failure in its logs. If it does not, its silence settles that. */
export function mayGoOn(
  { failure, isConfirmed }: JobOutcome,
  living: readonly LivingProcess[],
  { lastDataSec, nowSec, limitSec }: { lastDataSec: number; nowSec: number; limitSec: number },
): boolean {
  if (living.some(({ startSec }) => startSec > lastDataSec && nowSec - startSec <= START_UP_SEC + limitSec))
    return true;
  if (living.length === 0 || !failure || failure.cause.signature.role === 'outside') return false;
  if (living.some(({ restartsRanks }) => restartsRanks)) return nowSec - lastDataSec <= START_UP_SEC + limitSec;
  // After one rank's error the others can wait for many minutes, but will never train.
  const isOneRanks =
    failure.cause.rank !== undefined &&
    [failure.cause, ...failure.fallout].every(({ incident }) => incident.kind !== 'exit');
  return !isConfirmed && !isOneRanks && nowSec - lastDataSec <= limitSec;
}
