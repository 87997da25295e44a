import type { Split } from '../../model/verdict.ts';
import { sum } from '../numbers/robust.ts';
import { COLLECTIVE } from './rank-spans.ts';
import type { StepProfile } from './step-profile.ts';

export function stepSplitOf({ stepSec, parts }: StepProfile): Split | undefined {
  const totalSec = sum(stepSec);
  const shares = [...parts]
    .filter(([name]) => name !== COLLECTIVE)
    .map(([name, secs]) => [name, sum(secs) / totalSec] as const);
  const accounted = sum(shares.map(([, share]) => share));
  // Parts that add up to far more than the step are in some other unit, or overlap.
  if (shares.length === 0 || !Number.isFinite(accounted) || accounted > 1.1) return undefined;
  return { ...Object.fromEntries(shares), unaccounted: Math.max(0, 1 - accounted) };
}
