import { median, medianError, noiseOf, spread } from '../numbers/robust.ts';
import type { SteadyBlock } from './attempt-samples.ts';
import type { AttemptSpeed } from './attempt-speed.ts';
import { onsetAbove } from './level-shifts.ts';
import { logsOf, medianSecOf, type Sample, secondsIn, stepsIn } from './samples.ts';

const COMPARED_SAMPLES = 100;
const SAME_SPEED = 0.05;
const FEWEST_OPENING_STEPS = 50;
/** The first speed is that of this share of the attempt, so that a short fast start is not taken for the usual. */
const EARLY_SHARE = 0.05;
/** About this many of a progress bar's rates in a row are one measurement, since each is a moving average. */
const SMOOTHED_SAMPLES = 10;

/** How the speed now compares with the attempt's first steady speed. */
export interface SpeedChange {
  beforeSec: number;
  nowSec: number;
  /** Of the time per sample where the batch has changed, else of the time per step. */
  ratio: number;
  /** How many standard errors the change is. */
  sigmas: number;
  firstStep: number;
  stepsBefore: number;
  samplesBefore: number;
  stepsSince: number;
  samplesSince: number;
  secSince: number;
}

/** Undefined unless the job has become slower. `workAt` gives the data in a step, if that is known to vary. */
export function speedChange(
  speed: AttemptSpeed,
  workAt?: (step: number) => number,
  isSmoothed = false,
): SpeedChange | undefined {
  const { current } = speed;
  const stretches = fromTypicalStart(speed.stretches);

  const now = current.slice(-COMPARED_SAMPLES);
  const nowSec = medianSecOf(now);
  const first = stretches.length > 0 ? speed.samplesIn(stretches[0]!) : [];
  const early = first
    .filter(({ step }) => step < now[0]!.step)
    .slice(0, Math.max(COMPARED_SAMPLES / 2, (EARLY_SHARE * speed.steadySteps) / speed.stepsPerSample));
  if (early.length === 0 || nowSec <= medianSecOf(early)) return undefined;

  const threshold = Math.sqrt(nowSec * medianSecOf(early));
  const lastFast = Math.max(
    0,
    stretches.findLastIndex((stretch) => stretch.medianSec <= threshold),
  );
  const around = stretches
    .slice(lastFast, lastFast + 2)
    .flatMap((stretch, at) => (lastFast + at === 0 ? first : speed.samplesIn(stretch)));
  const onsetAt = onsetAbove(
    around.map(({ sec }) => sec),
    threshold,
  );
  const onset = around[onsetAt];
  const before = early.filter(({ step }) => step < (onset?.step ?? 0));
  if (!onset || before.length === 0) return undefined;

  // A job that began at this speed, and kept it for a good part of the time before, has only gone back to it.
  const lead = [...speed.warmup, ...first].filter(({ step }) => step < onset.step);
  const opening = lead.slice(0, Math.floor(lead.length / 3));
  const leadSteps = onset.step - (lead[0]!.step - lead[0]!.steps);
  const hasLasted = stepsIn(opening) >= Math.max(FEWEST_OPENING_STEPS, leadSteps / 4);
  if (hasLasted && Math.abs(medianSecOf(opening) / nowSec - 1) < SAME_SPEED) return undefined;

  const since = around.slice(onsetAt);
  const later = stretches.slice(lastFast + 2);
  const work = (samples: Sample[]): number => (workAt ? median(samples.map(({ step }) => workAt(step))) : 1);
  const ratio = (nowSec / medianSecOf(before)) * Math.min(1, work(before) / work(now));

  const noise = isSmoothed
    ? Math.sqrt(SMOOTHED_SAMPLES) * Math.max(spread(logsOf(before)), spread(logsOf(now)))
    : Math.max(noiseOf(logsOf(first)), noiseOf(logsOf(now)));
  const standardError = Math.hypot(medianError(noise, before.length), medianError(noise, now.length));
  return {
    beforeSec: medianSecOf(before),
    nowSec,
    ratio,
    sigmas: Math.log(ratio) / standardError,
    firstStep: onset.step - onset.steps + 1,
    stepsBefore: stepsIn(before),
    samplesBefore: before.length,
    stepsSince: later.reduce((total, { steps }) => total + steps, stepsIn(since)),
    samplesSince: later.reduce((total, { firstIndex, endIndex }) => total + endIndex - firstIndex, since.length),
    secSince: later.reduce((total, { totalSec }) => total + totalSec, secondsIn(since)),
  };
}

/** From the block of median speed among the early ones. */
function fromTypicalStart(blocks: SteadyBlock[]): SteadyBlock[] {
  const early = blocks.slice(0, Math.ceil(EARLY_SHARE * blocks.length)).sort((a, b) => a.medianSec - b.medianSec);
  return early.length === 0 ? blocks : blocks.slice(blocks.indexOf(early[early.length >> 1]!));
}
