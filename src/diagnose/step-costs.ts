// Shared by the rules that judge one kind of time within steps.

import type { RuleFacts } from '../analysis/job-facts.ts';
import { largest, sum } from '../analysis/numbers/robust.ts';
import type { StepProfile } from '../analysis/spans/step-profile.ts';

const FEWEST_STEPS = 10;
/** A pause that comes every few steps can keep the speed from ever being steady. */
const FEWEST_UNSTEADY_STEPS = 50;

/** Why it is too early to judge, if it is. */
export function whyTooEarly({ steps }: StepProfile, speed: RuleFacts['speed']): string | undefined {
  const fewest = speed?.isSteady === false ? FEWEST_UNSTEADY_STEPS : FEWEST_STEPS;
  return steps.length < fewest ? `it takes ${FEWEST_STEPS} timed steps after the warmup` : undefined;
}

/** The mean and the share of `costs`, one for each of `stepSec`, without the longest, which may never come again. */
export function withoutLongest(costs: number[], stepSec: number[]): { sec: number; share: number } {
  const longestSec = largest(costs);
  const usualSec = sum(costs) - longestSec;
  return { sec: usualSec / costs.length, share: usualSec / (sum(stepSec) - longestSec) };
}
