// The pace of one attempt: where its warmup ends, how fast it is now, and what it loses to pauses.
import type { Speed } from '../../model/verdict.ts';
import { Blocks } from '../../store/blocks.ts';
import { summarize } from '../../store/summarize.ts';
import { median, noiseOf } from '../numbers/robust.ts';
import type { Evaluations } from './evaluations.ts';
import { type Pause, separatePauses } from './pauses.ts';
import { latestLevelStart } from './regime.ts';
import { logsOf, readSamples, type Sample, secondsIn, stepsIn } from './samples.ts';
import type { StepTimes } from './step-times.ts';
import { HEAD_SAMPLES, hasSettled, warmupLength } from './warmup.ts';

const RECENT_SAMPLES = 2000;
const PROVISIONAL_SAMPLES = 3;
const FEWEST_STEPS_OF_A_LEVEL = 20;

export interface PaceContext {
  evaluations: Evaluations;
  warmupSteps?: number;
  /** The step before the current attempt's first. */
  startStep?: number;
  /** How much data a step holds, when that is logged. */
  workAt?: (step: number) => number;
}

/** A stretch of steady samples. */
export interface Stretch {
  firstIndex: number;
  endIndex: number;
  /** The step before its first. */
  afterStep: number;
  steps: number;
  totalSec: number;
  pauses: Pause[];
  medianSec: number;
}

export interface Pace extends Speed {
  /** Of the mean step time. */
  standardErrorSec: number;
  /** The samples behind the figures: those without pauses since the pace last changed. */
  current: Sample[];
  /** All of the attempt after its warmup. */
  stretches: Stretch[];
  /** What the warmup took beyond the settled pace. */
  warmupExcessSec: number;
  /** The samples without pauses in a stretch. */
  samplesIn(stretch: Stretch): Sample[];
}

export class PaceTracker {
  private readonly blocks = new Blocks<Stretch>();

  /** Of the points from `start` up to `end`, which are one attempt. */
  measure(times: StepTimes, start: number, end: number, context: PaceContext): Pace | undefined {
    const { evaluations, workAt } = context;
    const read = (from: number, to: number) => readSamples(times, start, from, Math.min(to, end));
    const separate = (from: number, to: number) => separatePauses(read(from, to), times.origin, evaluations);
    // While the batch grows a step takes longer by design, so it is the time per sample that has to settle.
    const perWork = (samples: Sample[]): number[] =>
      logsOf(samples).map((log, at) => log - Math.log(workAt?.(samples[at]!.step) ?? 1));

    const head = read(start, start + HEAD_SAMPLES);
    if (head.length === 0) return undefined;
    const steadyStart =
      context.warmupSteps === undefined
        ? foundSteadyStart(head, times, evaluations, perWork)
        : givenSteadyStart(head, times, start, context);
    const recent = separate(Math.max(steadyStart, end - RECENT_SAMPLES), end);
    const lastFew = read(Math.max(start, end - PROVISIONAL_SAMPLES), end);
    const stepsPerSample = Math.round(
      median((recent.clean.length > 0 ? recent.clean : head).slice(-15).map(({ steps }) => steps)),
    );
    const isSteady =
      recent.clean.length > 0 &&
      (context.warmupSteps !== undefined || hasSettled(perWork(recent.clean), steadyStart - start, stepsPerSample));
    const current =
      recent.clean.length > 0
        ? currentLevel(recent.clean, stepsPerSample, workAt)
        : lastFew.length > 0
          ? lastFew
          : head.slice(-1);

    const stretches = this.blocks.summaries(times.points, steadyStart, end, (firstIndex, endIndex): Stretch => {
      const samples = read(firstIndex, endIndex);
      const { clean, pauses } = separatePauses(samples, times.origin, evaluations);
      const afterStep = samples.length > 0 ? samples[0]!.step - samples[0]!.steps : Number.NaN;
      const medianSec = median(clean.map(({ sec }) => sec));
      return {
        firstIndex,
        endIndex,
        afterStep,
        steps: stepsIn(samples),
        totalSec: secondsIn(samples),
        pauses,
        medianSec,
      };
    });
    const meanSec = secondsIn(current) / stepsIn(current);
    const stats = summarize(Float64Array.from(current, ({ sec }) => sec)).stats!;
    const warmup = head.filter(({ index }) => index < steadyStart);
    return {
      isSteady,
      steadyFromStep: isSteady ? stretches[0]!.afterStep + 1 : undefined,
      steadySteps: isSteady ? stretches.reduce((total, { steps }) => total + steps, 0) : 0,
      stepTimeSec: { ...stats, mean: Math.min(stats.max, Math.max(stats.min, meanSec)) },
      stepsPerSample,
      includesValidation: recent.includesValidation,
      origin: times.origin,
      standardErrorSec: Math.max(stats.std, meanSec * noiseOf(logsOf(current))) / Math.sqrt(current.length),
      current,
      stretches,
      warmupExcessSec: Math.max(0, secondsIn(warmup) - stepsIn(warmup) * (stretches[0]?.medianSec || meanSec)),
      samplesIn: ({ firstIndex, endIndex }) => separate(firstIndex, endIndex).clean,
    };
  }
}

type Indexed = Sample & { index: number };

function foundSteadyStart(
  head: Indexed[],
  times: StepTimes,
  evaluations: Evaluations,
  perWork: (samples: Sample[]) => number[],
): number {
  // Slow first steps look like pauses too, so only later ones are set aside.
  const { clean } = separatePauses(head, times.origin, evaluations);
  const firstClean = clean[0]?.index ?? Infinity;
  const candidates = [...head.filter(({ index }) => index < firstClean), ...clean];
  const count = warmupLength(perWork(candidates));
  return count === 0 ? head[0]!.index : candidates[count - 1]!.index + 1;
}

function givenSteadyStart(
  head: Indexed[],
  { points }: StepTimes,
  start: number,
  { warmupSteps = 0, startStep }: PaceContext,
): number {
  if (Number.isNaN(points.stepAt(start))) return Math.min(points.length, start + warmupSteps);
  const lastWarmupStep = (startStep ?? head[0]!.step - head[0]!.steps) + warmupSteps;
  const index = points.indexOfStep(lastWarmupStep + 1, start);
  const beginsAfter = index === start ? head[0]!.step - head[0]!.steps : points.stepAt(index - 1);
  return beginsAfter < lastWarmupStep ? Math.min(points.length, index + 1) : index;
}

function currentLevel<Kept extends Sample>(
  clean: Kept[],
  stepsPerSample: number,
  workAt: PaceContext['workAt'],
): Kept[] {
  const work = workAt?.(clean.at(-1)!.step);
  const sameWork = workAt ? clean.slice(clean.findLastIndex(({ step }) => workAt(step) !== work) + 1) : clean;
  return sameWork.slice(
    latestLevelStart(logsOf(sameWork), Math.max(4, Math.ceil(FEWEST_STEPS_OF_A_LEVEL / stepsPerSample))),
  );
}
