// Tells steps from the pauses between them, such as validation and checkpoints.
import type { StepTimeOrigin } from '../../model/verdict.ts';
import { median, sum } from '../numbers/robust.ts';
import type { Evaluation, Evaluations } from './evaluations.ts';
import { type Sample, type SampleColumns, sampleAt } from './samples.ts';
import { usualSpeeds } from './usual-speed.ts';

/** Something that happens more often than this, such as a loader that runs dry, is part of the job's speed. */
const FEWEST_STEPS_PER_PAUSE = 15;
/** A measured step this many times its usual length was interrupted, as by a suspend. */
const INTERRUPTION_STEPS = 20;

export interface Pause {
  step: number;
  sec: number;
  isValidation: boolean;
}

interface Separated {
  /** The positions of the samples that hold a pause. The others are clean. */
  pausedAt: ReadonlySet<number>;
  pauses: Pause[];
  includesValidation: boolean;
}

/** A sample that stands out or is near an evaluation, with what is known of the time it lost. */
interface Suspect {
  at: number;
  sample: Sample;
  evaluation?: Evaluation;
  /** Whether that evaluation's time has been taken out of `sample`. */
  isTrimmed: boolean;
  usualSec: number;
  lostSteps: number;
  isOutlier: boolean;
  isInEpisode: boolean;
}

/** Where the time of an evaluation is known, it is taken out of `samples`. */
export function separatePauses(samples: SampleColumns, origin: StepTimeOrigin, evaluations: Evaluations): Separated {
  // A step's span, and a logger's total of step times, leave pauses out by themselves.
  const near = origin === 'spans' || origin === 'totals' ? new Map<number, Evaluation>() : evaluations.near(samples);
  const trimmed = origin === 'wall' && near.size > 0 ? trimEvaluations(samples, near) : new Map<number, Pause>();
  const suspects = usualSpeeds(samples, near).map(({ at, sec: usualSec, isOutlier, isInEpisode }): Suspect => {
    const sample = sampleAt(samples, at);
    const lostSteps = (sample.sec / usualSec - 1) * sample.steps;
    const isTrimmed = trimmed.has(at);
    return { at, sample, evaluation: near.get(at), isTrimmed, usualSec, lostSteps, isOutlier, isInEpisode };
  });

  const pauses = [...trimmed.values()];
  const paused = suspects.length > 0 ? pausedAmong(suspects, samples, origin) : new Set<Suspect>();
  for (const suspect of paused) {
    const sec = Math.max(0, suspect.lostSteps * suspect.usualSec);
    pauses.push({ step: suspect.sample.step, sec, isValidation: mayHoldEvaluation(suspect) });
  }
  const clean = suspects.filter((suspect) => !paused.has(suspect));
  const isMixed = near.size === samples.sec.length && clean.filter(mayHoldEvaluation).length > 0.9 * clean.length;
  return {
    pausedAt: new Set([...paused].map(({ at }) => at)),
    pauses: pauses.sort((a, b) => a.step - b.step),
    includesValidation: origin === 'wall' && isMixed,
  };
}

/** Returns the pauses that it took out, by their samples' positions. */
function trimEvaluations({ step, steps, sec }: SampleColumns, near: Map<number, Evaluation>): Map<number, Pause> {
  // A printed evaluation is put at the last printed step, even where it ran at the end of the interval.
  const plain: number[] = [];
  for (let at = 0; at < sec.length; at++) if (!near.has(at)) plain.push(sec[at]!);
  const leastSec = plain.length > 0 ? median(plain) / 2 : 0;
  const pauses = new Map<number, Pause>();
  for (const [at, { trainingSec }] of near) {
    if (trainingSec === undefined || trainingSec < leastSec * steps[at]!) continue;
    pauses.set(at, { step: step[at]! - steps[at]!, sec: sec[at]! * steps[at]! - trainingSec, isValidation: true });
    sec[at] = trainingSec / steps[at]!;
  }
  return pauses;
}

/** What is left of an interval after its validation was taken out is something else, such as a checkpoint. */
const mayHoldEvaluation = ({ evaluation, isTrimmed }: Suspect): boolean => evaluation !== undefined && !isTrimmed;

function pausedAmong(suspects: Suspect[], { steps }: SampleColumns, origin: StepTimeOrigin): Set<Suspect> {
  const unlessCommon = (some: Suspect[], share: number): Suspect[] => (some.length < share * steps.length ? some : []);
  const episodes = suspects.filter(({ isInEpisode }) => isInEpisode);
  const evaluating = suspects.filter(
    (each) => origin === 'wall' && mayHoldEvaluation(each) && each.evaluation!.isInside,
  );
  const outliers = suspects.filter(({ isOutlier, lostSteps }) => isOutlier && lostSteps >= 1);
  const unexplained = outliers.filter(({ evaluation }) => !evaluation);
  const measuresSteps = origin !== 'wall' && median(steps) === 1;
  const isPause = ({ lostSteps }: Suspect, nth: number): boolean =>
    lostSteps >= INTERRUPTION_STEPS || (origin === 'logged' && isPeriodic(unexplained, nth));
  return new Set([
    ...unlessCommon(episodes, 1 / 4),
    ...unlessCommon(evaluating, 2 / 3),
    ...outliers.filter(({ evaluation }) => evaluation),
    ...(measuresSteps ? unexplained.filter(isPause) : rareEnough(unexplained, sum(steps))),
  ]);
}

/** Raises the threshold until the samples above it are rare enough to be pauses. */
function rareEnough(outliers: Suspect[], steps: number): Suspect[] {
  let kept = outliers;
  for (let bar = 3; kept.length > Math.max(1, steps / FEWEST_STEPS_PER_PAUSE); bar *= 3)
    kept = kept.filter(({ lostSteps }) => lostSteps >= bar);
  return kept;
}

/** A job saves at round numbers, and a logged step time shows that in the step itself or in the next. */
function isPeriodic(outliers: Suspect[], nth: number): boolean {
  const { step } = outliers[nth]!.sample;
  return [outliers[nth - 1], outliers[nth + 1]].some((other) => {
    const period = other ? Math.abs(other.sample.step - step) : 0;
    return period >= FEWEST_STEPS_PER_PAUSE && (step + 1) % period <= 2;
  });
}
