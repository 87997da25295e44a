// The step times of one attempt of a job, and where among them its warmup ends.
import { finiteMedian, sum } from '../numbers/robust.ts';
import type { Evaluations } from './evaluations.ts';
import { type Pause, separatePauses } from './pauses.ts';
import type { StepTimes } from './samples.ts';
import { readSampleColumns, readSamples, type Sample, type SampleColumns, sampleAt } from './samples.ts';
import { HEAD_SAMPLES, warmupLength } from './warmup.ts';

export interface SpeedContext {
  evaluations: Evaluations;
  warmupSteps?: number;
  /** The step before the current attempt's first. */
  startStep?: number;
  /** How much data a step holds, when that is logged. */
  workAt?: (step: number) => number;
}

/** A block of consecutive samples after the warmup. */
export interface SteadyBlock {
  firstIndex: number;
  endIndex: number;
  /** The step before its first. */
  afterStep: number;
  steps: number;
  totalSec: number;
  pauses: Pause[];
  medianSec: number;
}

/** `start` and `end`, like every index here, count the points of `times`. */
export class AttemptSamples {
  /** The first samples, which hold the warmup. */
  readonly head: Sample[];

  constructor(
    readonly times: StepTimes,
    readonly start: number,
    readonly end: number,
    readonly context: SpeedContext,
  ) {
    this.head = this.read(start, start + HEAD_SAMPLES);
  }

  read(from: number, to: number): Sample[] {
    return readSamples(
      this.times,
      this.start,
      Math.max(from, this.start),
      Math.min(to, this.end),
      this.context.startStep,
    );
  }

  /** The samples that hold no pause. */
  readClean(from: number, to: number): { clean: Sample[]; includesValidation: boolean } {
    const samples = this.columns(from, to);
    const { pausedAt, includesValidation } = separatePauses(samples, this.times.origin, this.context.evaluations);
    const clean: Sample[] = [];
    for (let at = 0; at < samples.sec.length; at++) if (!pausedAt.has(at)) clean.push(sampleAt(samples, at));
    return { clean, includesValidation };
  }

  summarize(firstIndex: number, endIndex: number): SteadyBlock {
    const samples = this.columns(firstIndex, endIndex);
    const { step, steps, sec } = samples;
    let totalSec = 0;
    for (let at = 0; at < sec.length; at++) totalSec += sec[at]! * steps[at]!;
    const { pausedAt, pauses } = separatePauses(samples, this.times.origin, this.context.evaluations);
    for (const at of pausedAt) sec[at] = Number.NaN;
    const afterStep = sec.length > 0 ? step[0]! - steps[0]! : Number.NaN;
    const medianSec = finiteMedian(sec, 0, sec.length);
    return { firstIndex, endIndex, afterStep, steps: sum(steps), totalSec, pauses, medianSec };
  }

  /** While the batch grows a step takes longer by design, so it is the time per sample that has to settle. */
  logsPerWork(samples: readonly Sample[]): number[] {
    return samples.map(({ step, sec }) => Math.log(sec / (this.context.workAt?.(step) ?? 1)));
  }

  /** The index of the first point after the warmup. `head` must not be empty. */
  steadyStart(): number {
    const { warmupSteps } = this.context;
    return warmupSteps === undefined ? this.foundSteadyStart() : this.indexAfterSteps(warmupSteps);
  }

  private columns(from: number, to: number): SampleColumns {
    return readSampleColumns(
      this.times,
      this.start,
      Math.max(from, this.start),
      Math.min(to, this.end),
      this.context.startStep,
    );
  }

  private foundSteadyStart(): number {
    // Slow first steps look like pauses too, so only later ones are set aside.
    const { clean } = this.readClean(this.start, this.start + HEAD_SAMPLES);
    const firstClean = clean[0]?.index ?? Infinity;
    const candidates = [...this.head.filter(({ index }) => index < firstClean), ...clean];
    const count = warmupLength(this.logsPerWork(candidates));
    return count === 0 ? this.head[0]!.index : candidates[count - 1]!.index + 1;
  }

  /**
   * The index of the first point after the attempt's first `steps` steps. A sample that covers any of them is skipped.
   */
  private indexAfterSteps(steps: number): number {
    const { start } = this;
    const { points } = this.times;
    if (Number.isNaN(points.stepAt(start))) return Math.min(points.length, start + steps);
    const stepBeforeHead = this.head[0]!.step - this.head[0]!.steps;
    const lastStep = (this.context.startStep ?? stepBeforeHead) + steps;
    const index = points.indexOfStep(lastStep + 1, start);
    const beginsAfter = index === start ? stepBeforeHead : points.stepAt(index - 1);
    return beginsAfter < lastStep ? Math.min(points.length, index + 1) : index;
  }
}
