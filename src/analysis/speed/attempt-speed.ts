// The speed of one attempt: where its warmup ends, how fast it is now, and what it loses to pauses.

import { clamp } from '../../model/clamp.ts';
import type { Speed } from '../../model/verdict.ts';
import { Blocks } from '../../store/blocks.ts';
import { summarize } from '../../store/summarize.ts';
import { median, noiseOf, sum } from '../numbers/robust.ts';
import { AttemptSamples, type SpeedContext, type SteadyBlock } from './attempt-samples.ts';
import { LEAST_SHIFT, latestLevelStart } from './level-shifts.ts';
import type { Pause } from './pauses.ts';
import type { StepTimes } from './samples.ts';
import { logsOf, medianSecOf, type Sample, secondsIn, stepsIn } from './samples.ts';
import { hasSettled } from './warmup.ts';

const RECENT_SAMPLES = 2000;
const PROVISIONAL_SAMPLES = 3;
const INTERVAL_SAMPLES = 15;
const FEWEST_STEPS_OF_A_LEVEL = 20;
const FEWEST_SAMPLES_OF_A_LEVEL = 4;

export interface AttemptSpeed extends Speed {
  /** The standard error of the mean step time. */
  standardErrorSec: number;
  /** The samples behind the figures: those without pauses since the speed last changed. */
  current: Sample[];
  /** All of the attempt after its warmup. */
  stretches: SteadyBlock[];
  warmup: Sample[];
  /** What the warmup took beyond the settled speed. */
  warmupExcessSec: number;
  /** The samples without pauses in a stretch. */
  samplesIn(stretch: SteadyBlock): Sample[];
}

export class SpeedTracker {
  private readonly blocks = new Blocks<SteadyBlock>();

  /** Of the points from `start` up to `end`, which are one attempt. */
  measure(times: StepTimes, start: number, end: number, context: SpeedContext): AttemptSpeed | undefined {
    const attempt = new AttemptSamples(times, start, end, context);
    const { head } = attempt;
    if (head.length === 0) return undefined;
    const steadyStart = attempt.steadyStart();
    const { clean, includesValidation } = attempt.readClean(Math.max(steadyStart, end - RECENT_SAMPLES), end);
    const stepsPerSample = usualSteps(attempt);
    const hasWarmedUp =
      context.warmupSteps !== undefined || hasSettled(attempt.logsPerWork(clean), steadyStart - start, stepsPerSample);
    const isSteady = clean.length > 0 && hasWarmedUp;
    const current = clean.length > 0 ? currentLevel(clean, stepsPerSample, context) : lastFew(attempt);
    const stretches = this.blocks.summaries(times.points, steadyStart, end, (from, to) => attempt.summarize(from, to));
    const meanSec = secondsIn(current) / stepsIn(current);
    const stats = summarize(new Float64Array(current.map(({ sec }) => sec))).stats!;
    const warmup = head.filter(({ index }) => index < steadyStart);
    return {
      isSteady,
      steadyFromStep: isSteady ? stretches[0]!.afterStep + 1 : undefined,
      changedAtStep: isSteady ? changedAtStep(clean, current, stretches) : undefined,
      steadySteps: isSteady ? sum(stretches.map(({ steps }) => steps)) : 0,
      stepTimeSec: { ...stats, mean: clamp(meanSec, stats.min, stats.max) },
      stepsPerSample,
      includesValidation,
      origin: times.origin,
      standardErrorSec: Math.max(stats.std, meanSec * noiseOf(logsOf(current))) / Math.sqrt(current.length),
      current,
      stretches,
      warmup,
      warmupExcessSec: Math.max(0, secondsIn(warmup) - stepsIn(warmup) * (stretches[0]?.medianSec || meanSec)),
      samplesIn: ({ firstIndex, endIndex }) => attempt.readClean(firstIndex, endIndex).clean,
    };
  }
}

/** The first sample of a log that starts at its very first step covers one step, whatever the interval. */
function usualSteps(attempt: AttemptSamples): number {
  const latest = attempt.read(Math.max(attempt.start + 1, attempt.end - INTERVAL_SAMPLES), attempt.end);
  return Math.round(median((latest.length > 0 ? latest : attempt.head).map(({ steps }) => steps)));
}

function lastFew(attempt: AttemptSamples): Sample[] {
  const samples = attempt.read(attempt.end - PROVISIONAL_SAMPLES, attempt.end);
  return samples.length > 0 ? samples : attempt.head.slice(-1);
}

/** The samples since the batch size or the speed last changed. */
function currentLevel(clean: Sample[], stepsPerSample: number, { workAt }: SpeedContext): Sample[] {
  const work = workAt?.(clean.at(-1)!.step);
  // The batch may have grown in the middle of a sample, so it is the step before each that counts.
  const lastOther = workAt ? clean.findLastIndex(({ step, steps }) => workAt(step - steps) !== work) : -1;
  const sameWork = clean.slice(Math.min(lastOther + 1, clean.length - 1));
  const fewest = Math.max(FEWEST_SAMPLES_OF_A_LEVEL, Math.ceil(FEWEST_STEPS_OF_A_LEVEL / stepsPerSample));
  return sameWork.slice(latestLevelStart(logsOf(sameWork), fewest));
}

/** A change before the `recent` samples shows only in the stretches, so it is placed at the end of one. */
function changedAtStep(recent: Sample[], current: Sample[], stretches: SteadyBlock[]): number | undefined {
  const { index, step, steps } = current[0]!;
  const firstStep = step - steps + 1;
  if (current.length < recent.length) return firstStep;
  const older = stretches.filter(({ endIndex, medianSec }) => endIndex <= index && medianSec > 0);
  if (older.length === 0) return undefined;
  const nowSec = medianSecOf(current);
  const other = older.findLastIndex(({ medianSec }) => Math.abs(Math.log(medianSec / nowSec)) >= LEAST_SHIFT);
  // The change may lie in the stretch after the last that differs.
  return other < 0 ? undefined : Math.min(firstStep, (older[other + 2]?.afterStep ?? Infinity) + 1);
}

export const pausesOf = ({ stretches }: AttemptSpeed): Pause[] => stretches.flatMap(({ pauses }) => pauses);
