// The long silences in a job's past.
import { LEAST_STALL_SEC, pastStallLimitSec } from '../health/stall-timeout.ts';
import type { JobOutline } from '../job-facts.ts';
import { sum } from '../numbers/robust.ts';
import { breaksIn } from '../spans/breaks.ts';
import type { AttemptSpeed } from '../speed/attempt-speed.ts';
import { type Attempt, dateOf } from './attempts.ts';

/** With this many of about one length, they are something that the job does. */
const FEWEST_RECURRING = 6;
const NEIGHBOURS = 8;

export interface Stall {
  /** The last step before it, and the first after it. */
  step: number;
  nextStep: number;
  /** Of the first step time after it. */
  index: number;
  sec: number;
  startSec?: number;
  endSec?: number;
  /** The job died in it, and went on from a later step, so that its steps show no restart. */
  isRestart: boolean;
}

/** The pauses that are far too long, and that neither a span, an evaluation nor a fixed interval explains. */
export function stallsOf({ job, spans, wallTimes }: JobOutline, speeds: readonly AttemptSpeed[]): Stall[] {
  const points = wallTimes?.points;
  if (!points) return [];
  const pauses = speeds.flatMap((speed) =>
    speed.stretches.flatMap((stretch) =>
      stretch.pauses
        .filter(({ isValidation, sec }) => !isValidation && sec >= LEAST_STALL_SEC / 2)
        .map(({ step, sec }) => ({ step, sec, speed, stretch })),
    ),
  );
  if (pauses.length === 0) return [];
  const deathSteps = job.files.flatMap(({ knownFacts }) =>
    (knownFacts.earlierDeaths ?? []).flatMap(({ isSure, incidents }) => (isSure ? (incidents[0]?.step ?? []) : [])),
  );
  return pauses.flatMap(({ step: nextStep, sec: wholeSec, speed, stretch }, at): Stall | [] => {
    const isPast = (index: number): boolean => index >= stretch.endIndex - 1 || points.stepAt(index) >= nextStep;
    const index = points.firstIndexWhere(isPast, stretch.firstIndex);
    const step = index > stretch.firstIndex ? points.stepAt(index - 1) : stretch.afterStep;
    const endSec = dateOf(points.wallAt(index));
    const startSec = endSec && endSec - points.valueAt(index) * wallTimes.unitSec * (nextStep - step);
    const sec = wholeSec - (spans && startSec && endSec ? breaksIn(spans, startSec, endSec) : 0);
    const isRestart = deathSteps.some((death) => death >= step && death < nextStep);
    const near = pauses.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
    const isStall = sec > pastStallLimitSec(speed) && !isRecurring(pauses[at]!, near, speed.stepsPerSample);
    return isStall || isRestart ? { step, nextStep, index, sec, startSec, endSec, isRestart } : [];
  });
}

/** A save that no span shows comes at multiples of one interval, and takes about as long each time. */
function isRecurring(pause: Pick<Stall, 'step' | 'sec'>, near: Pick<Stall, 'step' | 'sec'>[], slack: number): boolean {
  const alike = near.filter(({ sec }) => sec >= pause.sec / 2 && sec <= pause.sec * 2);
  const isOnInterval = ({ step }: Pick<Stall, 'step'>): boolean => {
    const interval = Math.abs(step - pause.step);
    return interval > 0 && (pause.step + 1) % interval <= slack + 1;
  };
  return alike.length >= FEWEST_RECURRING || alike.some(isOnInterval);
}

/** How long an attempt that did not finish stood still before its last record. 0 if that was no stall. */
export function finalHangSec({ lastStepSec, endSec }: Attempt, { spans }: JobOutline, speed?: AttemptSpeed): number {
  if (!speed || lastStepSec === undefined || endSec === undefined) return 0;
  const sec = endSec - lastStepSec - (spans ? breaksIn(spans, lastStepSec, endSec) : 0);
  return sec > pastStallLimitSec(speed) ? sec : 0;
}

export const secondsOf = (stalls: readonly Stall[]): number => sum(stalls.map(({ sec }) => sec));
