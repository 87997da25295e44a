// The time of a step that none of its parts covers: how much, where in the step, and on which line.
import type { Frame } from '../../model/incident.ts';
import type { Split } from '../../model/verdict.ts';
import { sum } from '../numbers/robust.ts';
import type { StepProfile } from './step-profile.ts';

const FEWEST_SAMPLES = 5;
/** Of the unaccounted time. A function with less is one of many. */
const LEAST_FUNCTION_SHARE = 0.3;
/** Above this share of the host's gaps is spent waiting for a GPU, the gaps no longer show where the rest falls. */
const MOST_GPU_WAIT = 0.1;

export const unaccountedSec = ({ stepSec, parts }: StepProfile): number[] =>
  stepSec.map((sec, at) => Math.max(0, sec - sum([...parts.values()].map((secs) => secs[at]!))));

/** Shares of a step, which add up to its `unaccounted`. */
export function unaccountedSplitOf(profile: StepProfile, { unaccounted = 0 }: Split): Split | undefined {
  const gaps = [...(profile.gaps?.() ?? [])];
  const gapSec = sum(gaps.map(([, sec]) => sec));
  if (gapSec === 0 || unaccounted * sum(profile.stepSec) < (1 - MOST_GPU_WAIT) * gapSec) return undefined;
  return Object.fromEntries(gaps.map(([position, sec]) => [position, (unaccounted * sec) / gapSec]));
}

interface SampledFunction {
  /** Its line with the most samples. */
  location: Frame;
  /** The library's frame that this line was in. */
  inside?: Frame;
  count: number;
}

/** Most samples first. */
export function sampledFunctions({ samples }: StepProfile): SampledFunction[] {
  if (!samples || samples.total < FEWEST_SAMPLES) return [];
  const functions = new Map<string, SampledFunction>();
  for (const { count, frames } of samples.lines.toSorted((a, b) => b.count - a.count)) {
    const location = frames.at(-1)!;
    const key = `${location.file}\0${location.function}`;
    const known = functions.get(key) ?? { location, inside: frames.at(-2), count: 0 };
    functions.set(key, { ...known, count: known.count + count });
  }
  return [...functions.values()].sort((a, b) => b.count - a.count);
}

/**
 * The function that stands out. Samples also fall on a line that waits for the GPU, such as `loss.item()`, whose time
 * is accounted for. So a function must stand out even if all of that wait was its own.
 */
export function slowFunction(profile: StepProfile): SampledFunction | undefined {
  const [first] = sampledFunctions(profile);
  if (!first) return undefined;
  const [gapSec, ownSec] = [sum([...(profile.gaps?.().values() ?? [])]), sum(unaccountedSec(profile))];
  const waitShare = gapSec > ownSec ? 1 - ownSec / gapSec : 0;
  const share = first.count / profile.samples!.total;
  return share - waitShare >= LEAST_FUNCTION_SHARE * (1 - waitShare) ? first : undefined;
}
