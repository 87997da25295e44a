// Pauses stay out of the step time, so a job whose pauses come ever more often slows down unseen by it.

import { median, sum } from '../numbers/robust.ts';
import type { SteadyBlock } from './attempt-samples.ts';
import type { AttemptSpeed } from './attempt-speed.ts';
import { medianSecOf } from './samples.ts';

const SLOW_RATIO = 1.5;
/** No pause counts for more than this many usual ones, so that one suspension is no trend. */
const LONGEST_PAUSE = 3;
/** Below this, the time lost in the latest block is too little to be worth a closer look. */
const LEAST_OVERHEAD = 1.04;

/** The pauses in some steps, validation aside. */
interface PauseLoad {
  count: number;
  /** The time with pauses over the time without. */
  overhead: number;
}

/** Over the same number of steps at the attempt's start and at its end. */
export interface PauseChange {
  steps: number;
  before: PauseLoad;
  now: PauseLoad;
  /** The first of the latest steps. */
  firstStep: number;
}

export function pauseChange(speed: AttemptSpeed): PauseChange | undefined {
  const [first, last] = [speed.stretches[0], speed.stretches.at(-1)];
  if (!first || !last || last.totalSec < LEAST_OVERHEAD * last.medianSec * last.steps) return undefined;
  const steps = Math.floor(Math.min(speed.steadySteps / 4, first.steps, last.steps));
  const lateAfter = last.afterStep + last.steps - steps;
  const before = loadOf(speed, first, first.afterStep, steps);
  const now = loadOf(speed, last, lateAfter, steps);
  return before && now && { steps, before, now, firstStep: lateAfter + 1 };
}

function loadOf(speed: AttemptSpeed, block: SteadyBlock, afterStep: number, steps: number): PauseLoad | undefined {
  const isInside = ({ step }: { step: number }): boolean => step > afterStep && step <= afterStep + steps;
  const samples = speed.samplesIn(block).filter(isInside);
  if (samples.length === 0) return undefined;
  const usualSec = medianSecOf(samples);
  // Pauses that are common are not set apart from the steps.
  const lost = [
    ...block.pauses.filter((pause) => isInside(pause) && !pause.isValidation).map(({ sec }) => sec),
    ...samples.filter(({ sec }) => sec > SLOW_RATIO * usualSec).map((slow) => (slow.sec - usualSec) * slow.steps),
  ];
  const longestSec = LONGEST_PAUSE * median(lost);
  return { count: lost.length, overhead: 1 + sum(lost.map((sec) => Math.min(sec, longestSec))) / (usualSec * steps) };
}
