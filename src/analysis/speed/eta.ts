import { largest, sum } from '../numbers/robust.ts';
import type { AttemptSpeed } from './attempt-speed.ts';
import { pausesOf } from './attempt-speed.ts';
import type { Pause } from './pauses.ts';

const OVERDUE = 1.2;

/** Seconds of wall time per step from here on, the pauses to come included. */
export function secPerStepAhead(best: AttemptSpeed, wall: AttemptSpeed | undefined): number {
  // A logged step time may leave out the wait for data, and a log written after the fact has no true wall times.
  const slower = wall?.isSteady && wall.stepTimeSec.mean > 0.9 * best.stepTimeSec.mean ? wall : best;
  return (
    Math.max(best.stepTimeSec.mean, slower.stepTimeSec.mean) +
    pauseSecPerStep(slower, true) +
    pauseSecPerStep(slower, false)
  );
}

function pauseSecPerStep(speed: AttemptSpeed, isValidation: boolean): number {
  const { stretches } = speed;
  const all = pausesOf(speed).filter((pause) => pause.isValidation === isValidation);
  const pauses = withoutSuspension(all, sum(stretches.map(({ totalSec }) => totalSec)));
  if (pauses.length === 0) return 0;
  const steps = sum(stretches.map((stretch) => stretch.steps));
  const stepsBefore = pauses[0]!.step - stretches[0]!.afterStep;
  const stepsSince = stretches[0]!.afterStep + steps - pauses.at(-1)!.step;
  const pauseSec = sum(pauses.map(({ sec }) => sec));
  // A single pause that should long since have come again is not a regular one.
  if (pauses.length === 1) return isValidation || stepsSince <= OVERDUE * stepsBefore ? pauseSec / steps : 0;
  // Regular pauses cost one per period, wherever in a period the job happens to be.
  const period = (pauses.at(-1)!.step - pauses[0]!.step) / (pauses.length - 1);
  const isRegular = period > 0 && Math.max(stepsBefore, stepsSince) <= OVERDUE * period;
  return isRegular ? pauseSec / pauses.length / period : pauseSec / steps;
}

/**
 * Drops a pause that is longer than all the training and twice any other, such as a suspension, since it will not
 * recur.
 */
function withoutSuspension(pauses: Pause[], totalSec: number): Pause[] {
  const longest = pauses.find(({ sec }) => sec >= totalSec / 2);
  const others = pauses.filter((pause) => pause !== longest);
  return longest && longest.sec >= 2 * largest(others.map(({ sec }) => sec)) ? others : pauses;
}
