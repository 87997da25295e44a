// When each attempt of a job began and ended, as far as its logs say.

import { isDate } from '../../store/arrivals.ts';
import type { Points } from '../../store/points.ts';
import type { Restart } from '../../store/repeated-steps.ts';
import { restartAt } from '../../store/repeated-steps.ts';
import type { JobOutline } from '../job-facts.ts';
import type { Job } from '../jobs/job.ts';
import { intervalOf } from '../metrics/metric.ts';
import { largest, smallest } from '../numbers/robust.ts';

/** Times are dates, or missing. */
export interface Attempt {
  /** Its first record of any kind. */
  startSec?: number;
  firstStep?: number;
  firstStepSec?: number;
  lastStep?: number;
  lastStepSec?: number;
  /** Its last record of any kind, such as its error. */
  endSec?: number;
  /** It starts from the beginning, and nothing shows the one before to have been cut short. So no work was lost. */
  isRerun?: boolean;
}

export const dateOf = (sec: number | undefined): number | undefined =>
  sec !== undefined && Number.isFinite(sec) && isDate(sec) ? sec : undefined;

const stepOf = (step: number | undefined): number | undefined => (Number.isFinite(step) ? step : undefined);

/** Oldest first. There is always one. */
export function attemptsOf(outline: JobOutline, restarts: readonly Restart[], totalSteps?: number): Attempt[] {
  const { job, axis, spans } = outline;
  const points = axis?.series.points ?? spans?.step?.durations;
  const breaks = axis ? restarts : spanRestarts(outline);
  const [first, last] = [pointAt(points, 0), pointAt(points, (points?.length ?? 0) - 1)];
  const attempts: Attempt[] = [undefined, ...breaks].map((restart, at) => ({
    firstStep: stepOf(restart ? restart.step : first?.step),
    firstStepSec: dateOf(restart ? restart.wallSec : first?.wallSec),
    lastStep: stepOf(at < breaks.length ? breaks[at]!.stepBefore : outline.step),
    lastStepSec: dateOf(at < breaks.length ? breaks[at]!.wallSecBefore : last?.wallSec),
  }));

  // A console's times are in a zone that it does not name, so they are not mixed with the other logs'.
  const isConsole = axis?.traits.isConsole === true;
  const files = job.runs
    .flatMap((run) => run.files)
    .filter(({ origin }) => (origin.traits.isConsole === true) === isConsole);
  const starts = files.flatMap(({ firstSec }) => dateOf(firstSec) ?? []);
  const ends = files
    .flatMap(({ lastSec, knownFacts: { outcome, earlierDeaths = [] } }) => [
      lastSec,
      outcome?.endedSec,
      ...[outcome, ...earlierDeaths].map((death) => death?.incidents?.find(({ wallSec }) => wallSec)?.wallSec),
    ])
    .flatMap((sec) => dateOf(sec) ?? []);
  for (const [at, attempt] of attempts.entries()) {
    const afterSec = at === 0 ? -Infinity : (attempts[at - 1]!.lastStepSec ?? Infinity);
    const untilSec = attempt.firstStepSec ?? (at === 0 ? Infinity : -Infinity);
    const own = starts.filter((sec) => sec > afterSec && sec <= untilSec);
    attempt.startSec = dateOf(smallest(own)) ?? attempt.firstStepSec;
  }
  for (const [at, attempt] of attempts.entries()) {
    const fromSec = attempt.lastStepSec ?? attempt.startSec ?? Infinity;
    const untilSec = at + 1 < attempts.length ? (attempts[at + 1]!.startSec ?? -Infinity) : Infinity;
    attempt.endSec = dateOf(largest(ends.filter((sec) => sec >= fromSec && sec < untilSec))) ?? attempt.lastStepSec;
  }
  const interval = (points && intervalOf(points)) ?? 1;
  for (const [at, after] of attempts.slice(1).entries()) {
    const before = attempts[at]!;
    const hadStepsLeft = (before.lastStep ?? Infinity) + interval < (totalSteps ?? 0);
    const isFromStart = (after.firstStep ?? Infinity) <= interval;
    after.isRerun = isFromStart && (endedProperly(job, before, after) ?? !hadStepsLeft);
  }
  return attempts;
}

/** Undefined if the logs do not say. A death without a date may be any attempt's. */
function endedProperly({ allFiles }: Job, before: Attempt, after: Attempt): boolean | undefined {
  const outcomes = allFiles.flatMap(({ knownFacts }) => knownFacts.outcome ?? []);
  const [fromSec, toSec] = [before.firstStepSec ?? Infinity, after.startSec ?? -Infinity];
  const own = outcomes.filter(({ endedSec = NaN }) => endedSec >= fromSec && endedSec <= toSec);
  if (own.length > 0) return own.every(({ state }) => state === 'finished');
  const mayHaveDied =
    outcomes.some(
      ({ state, endedSec }) => state === 'failed' && !((dateOf(endedSec) ?? NaN) > (after.startSec ?? NaN)),
    ) || allFiles.some(({ knownFacts }) => knownFacts.earlierDeaths?.length);
  return mayHaveDied ? false : undefined;
}

/** The attempt that was running, or had last run, at that time. Undefined if the attempts have no dates. */
export function attemptAt(attempts: readonly Attempt[], wallSec: number | undefined): number | undefined {
  if (wallSec === undefined || attempts.some(({ startSec }) => startSec === undefined)) return undefined;
  return Math.max(
    0,
    attempts.findLastIndex(({ startSec }) => startSec! <= wallSec),
  );
}

function pointAt(points: Points | undefined, index: number): { step: number; wallSec: number } | undefined {
  return points?.length ? { step: points.stepAt(index), wallSec: points.wallAt(index) } : undefined;
}

function spanRestarts({ spans }: JobOutline): Restart[] {
  const steps = spans?.step?.durations;
  if (!steps) return [];
  return spans.attemptStarts
    .filter((index) => index > 0 && index < steps.length)
    .map((index) => restartAt(steps, index));
}
