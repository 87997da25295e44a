// What recent steps were made of, by their spans.

import { DEVICE_SPAN, SPAN } from '../../model/span-names.ts';
import type { GcPause, LineSamples } from '../../model/stacks.ts';
import type { Points } from '../../store/points.ts';
import { sum } from '../numbers/robust.ts';
import { gapsIn } from './gaps.ts';
import type { RankSpans, StepPart } from './rank-spans.ts';

export const PROFILED_STEPS = 100;

/** With very many ranks, fewer steps of each keep a look at all of them short. */
export const profiledSteps = (ranks: number): number => (ranks > 64 ? 30 : PROFILED_STEPS);

/** One entry a step in each list. */
export interface StepProfile {
  steps: number[];
  stepSec: number[];
  /** By standard name. A part that was never measured is missing, not zero. */
  parts: Map<string, number[]>;
  /** The host's seconds outside the parts, over all these steps, by where in a step they fall. */
  gaps?(): Map<string, number>;
  /** Missing if the log records no garbage collections. */
  gcSec?: number[];
  samples?: LineSamples;
}

/**
 * Profiles the steps `from` to `to` among a rank's step spans. The host only queues a GPU's work, so a part's time on
 * the GPU is preferred. If the parts then add up to more than the step, the GPU worked while the host waited for data,
 * and the host's times are used.
 */
export function profileOfSpans({ step, parts, files }: RankSpans, from: number, to: number): StepProfile | undefined {
  if (!step || to <= from) return undefined;
  const onGpu = parts.map(({ name, group, isInsideStep }) => ({
    name,
    group: group.children.find((child) => child.name === DEVICE_SPAN) ?? group,
    isInsideStep,
  }));
  const profile = profileOf(step.durations, onGpu, from, to);
  const overlaps = sum([...profile.parts.values()].map(sum)) > 1.05 * sum(profile.stepSec);
  const newest = files.findLast((file) => step.nodes.at(-1)?.tree === file.spanTree)?.knownFacts;
  return Object.assign(overlaps ? profileOf(step.durations, parts, from, to) : profile, {
    gaps: () => gapsIn(step.durations, parts, from, to),
    gcSec: newest?.gcPauses && gcPerStep(newest.gcPauses, step.durations, from, to),
    samples: newest?.samples,
  });
}

/** A collection between two steps, as in a validation pass, counts for neither. */
function gcPerStep(pauses: readonly GcPause[], steps: Points, from: number, to: number): number[] {
  const sums = new Array<number>(to - from).fill(0);
  let step = to - 1;
  for (let at = pauses.length - 1; at >= 0; at--) {
    const { startSec, durationSec } = pauses[at]!;
    while (step >= from && startSec < steps.wallAt(step)) step--;
    if (step < from) break;
    if (startSec < steps.wallAt(step) + steps.valueAt(step)) sums[step - from]! += durationSec;
  }
  return sums;
}

function profileOf(durations: Points, parts: StepPart[], from: number, to: number): StepProfile {
  const [steps, starts, stepSec]: [number[], number[], number[]] = [[], [], []];
  durations.scan(from, to, (chunk, start, end) => {
    for (let at = start; at < end; at++) {
      steps.push(Number.isNaN(chunk.steps[at]) ? from + steps.length + 1 : chunk.steps[at]!);
      starts.push(chunk.walls[at]!);
      stepSec.push(chunk.values[at]!);
    }
  });
  const endSec = starts.at(-1)! + stepSec.at(-1)!;
  const profile: StepProfile = { steps, stepSec, parts: new Map() };
  const previousEndSec = from > 0 ? durations.wallAt(from - 1) + durations.valueAt(from - 1) : -Infinity;
  const ends = starts.map((startSec, at) => startSec + stepSec[at]!);
  for (const { name, group, isInsideStep } of parts) {
    // A part outside the step, such as the wait for its batch, belongs to the step that follows.
    const sums = sumPerStep(group.durations, isInsideStep ? starts : [previousEndSec, ...ends.slice(0, -1)], endSec);
    const known = profile.parts.get(name);
    profile.parts.set(name, known ? sums.map((sec, at) => sec + known[at]!) : sums);
    if (!isInsideStep) for (const [at, sec] of sums.entries()) stepSec[at]! += sec;
  }
  return profile;
}

/** For a trace with the parts of a step but no span around them: a step ends with its optimizer update. */
export function profileOfParts({ parts }: RankSpans): StepProfile | undefined {
  const last = [SPAN.optimizerUpdate, SPAN.backward]
    .map((name) => parts.find((part) => part.name === name))
    .find(Boolean)?.group.durations;
  if (!last || last.length < 2) return undefined;
  const from = Math.max(0, last.length - PROFILED_STEPS - 1);
  const ends = Array.from(
    { length: last.length - from },
    (_, at) => last.wallAt(from + at) + last.valueAt(from + at) - 1e-6,
  );
  const stepSec = ends.slice(1).map((endSec, at) => endSec - ends[at]!);
  const sums = parts.map(
    ({ name, group }) => [name, sumPerStep(group.durations, ends.slice(0, -1), ends.at(-1)!)] as const,
  );
  return { steps: stepSec.map((_, at) => from + at + 2), stepSec, parts: new Map(sums) };
}

function sumPerStep(durations: Points, starts: number[], endSec: number): number[] {
  const sums = starts.map(() => 0);
  let step = 0;
  for (let at = durations.indexOfWall(starts[0]!); at < durations.length; at++) {
    const startSec = durations.wallAt(at);
    if (Number.isNaN(startSec + endSec) || startSec >= endSec) break;
    while (step + 1 < starts.length && startSec >= starts[step + 1]!) step++;
    sums[step]! += durations.valueAt(at) || 0;
  }
  return sums;
}
