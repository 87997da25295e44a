import { largest, sum } from '../numbers/robust.ts';
import type { Pace } from './pace.ts';

/** Seconds of wall time per step from here on, the pauses to come included. */
export function secPerStepAhead(best: Pace, wall: Pace | undefined): number {
  // A logged step time may leave out the wait for data, and a log written after the fact has no true wall times.
  const slower = wall?.isSteady && wall.stepTimeSec.mean > 0.9 * best.stepTimeSec.mean ? wall : best;
  return (
    Math.max(best.stepTimeSec.mean, slower.stepTimeSec.mean) +
    pauseSecPerStep(slower, true) +
    pauseSecPerStep(slower, false)
  );
}

function pauseSecPerStep({ stretches }: Pace, isValidation: boolean): number {
  const totalSec = sum(stretches.map((stretch) => stretch.totalSec));
  const all = stretches.flatMap((stretch) => stretch.pauses).filter((pause) => pause.isValidation === isValidation);
  // One pause that outweighs all the training was a suspension, and will not come back.
  const pauses = all.filter(
    ({ sec }) =>
      sec < totalSec / 2 || sec < 2 * largest(all.filter((other) => other.sec < sec).map((other) => other.sec)),
  );
  if (pauses.length === 0) return 0;
  const steps = sum(stretches.map((stretch) => stretch.steps));
  const pauseSec = sum(pauses.map(({ sec }) => sec));
  const lastStep = stretches[0]!.afterStep + steps;
  const period = (pauses.at(-1)!.step - pauses[0]!.step) / (pauses.length - 1);
  // Regular pauses cost one per period, wherever in a period the job happens to be.
  const isRegular =
    period > 0 &&
    lastStep - pauses.at(-1)!.step <= 1.2 * period &&
    pauses[0]!.step - stretches[0]!.afterStep <= 1.2 * period;
  return isRegular ? pauseSec / pauses.length / period : pauseSec / steps;
}
