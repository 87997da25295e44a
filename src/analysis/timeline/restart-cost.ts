import type { AttemptSpeed } from '../speed/attempt-speed.ts';
import type { Attempt } from './attempts.ts';

export interface RestartCost {
  /** From the end of the attempt before to the start of this one. These two are missing without dates. */
  waitSec?: number;
  startUpSec?: number;
  redoneSteps: number;
  redoneSec: number;
}

export function restartCost(
  before: Attempt,
  after: Attempt,
  speed: AttemptSpeed | undefined,
  interval = 1,
): RestartCost {
  const stepSec = speed?.stepTimeSec.mean ?? 0;
  const redoneSteps = after.isRerun
    ? 0
    : Math.max(0, (before.lastStep ?? -Infinity) - (after.firstStep ?? Infinity) + interval);
  const redone = { redoneSteps, redoneSec: redoneSteps * stepSec };
  if (before.endSec === undefined || after.startSec === undefined || after.firstStepSec === undefined) return redone;
  const lostSec = Math.max(0, after.firstStepSec - before.endSec - interval * stepSec);
  const waitSec = Math.min(lostSec, Math.max(0, after.startSec - before.endSec));
  return { ...redone, waitSec, startUpSec: lostSec - waitSec };
}
