// Tells steps from the pauses between them, such as validation and checkpoints.
import type { StepTimeOrigin } from '../../model/verdict.ts';
import { median, noiseOf, quantile } from '../numbers/robust.ts';
import type { Evaluation, Evaluations } from './evaluations.ts';
import { logsOf, type Sample, stepsIn } from './samples.ts';

const OUTLIER_SIGMAS = 5;
const LEAST_OUTLIER_EXCESS = 0.04;
const LEVEL_SAMPLES = 16;
/** This many slow samples in a row are a new pace, unless the old one is back within an episode's length. */
const NEW_LEVEL_SAMPLES = 4;
const LONGEST_EPISODE_STEPS = 20;
/** Something that happens more often than this, such as a loader that runs dry, is part of the job's pace. */
const FEWEST_STEPS_PER_PAUSE = 15;
/** A measured step this many times its usual length was interrupted, as by a suspend. */
const INTERRUPTION_STEPS = 20;

export interface Pause {
  step: number;
  sec: number;
  isValidation: boolean;
}

export interface Separated<Kept extends Sample> {
  clean: Kept[];
  pauses: Pause[];
  includesValidation: boolean;
}

export function separatePauses<Kept extends Sample>(
  samples: Kept[],
  origin: StepTimeOrigin,
  evaluations: Evaluations,
): Separated<Kept> {
  // A step's span, and a logger's total of step times, leave pauses out by themselves.
  const near = origin === 'spans' || origin === 'totals' ? new Map<number, Evaluation>() : evaluations.near(samples);
  const pauses: Pause[] = [];
  const unclear = new Set<number>();
  const trimmed = samples.map((sample, at) => {
    const { isInside, trainingSec } = (origin === 'wall' && near.get(at)) || {};
    if (isInside && trainingSec === undefined) unclear.add(at);
    if (trainingSec === undefined) return sample;
    pauses.push({ step: sample.step - sample.steps, sec: sample.sec * sample.steps - trainingSec, isValidation: true });
    return { ...sample, sec: trainingSec / sample.steps };
  });

  const levels = usualLevels(trimmed);
  const lostSteps = (at: number): number => (trimmed[at]!.sec / levels[at]!.sec - 1) * trimmed[at]!.steps;
  const outliers = [...trimmed.keys()].filter((at) => levels[at]!.isOutlier && lostSteps(at) >= 1);
  const measuresSteps = origin !== 'wall' && median(samples.map(({ steps }) => steps)) === 1;
  const unexplained = outliers.filter((at) => !near.has(at));
  const episodes = [...trimmed.keys()].filter((at) => levels[at]!.isInEpisode);
  const paused = new Set([
    ...(episodes.length < samples.length / 4 ? episodes : []),
    ...outliers.filter((at) => near.has(at)),
    ...(unclear.size < (2 * samples.length) / 3 ? unclear : []),
    ...(measuresSteps
      ? unexplained.filter(
          (at, nth) =>
            lostSteps(at) >= INTERRUPTION_STEPS || (origin === 'logged' && isPeriodic(trimmed, unexplained, nth)),
        )
      : rareEnough(unexplained, lostSteps, stepsIn(samples))),
  ]);

  for (const at of paused) {
    // What is left of an interval after its validation was taken out is something else, such as a checkpoint.
    const isValidation = near.has(at) && trimmed[at] === samples[at];
    pauses.push({ step: trimmed[at]!.step, sec: Math.max(0, lostSteps(at) * levels[at]!.sec), isValidation });
  }
  const clean = trimmed.filter((_, at) => !paused.has(at));
  const mixed = trimmed.filter((sample, at) => !paused.has(at) && near.has(at) && sample === samples[at]);
  const includesValidation = origin === 'wall' && mixed.length > 0.9 * clean.length && near.size === samples.length;
  return { clean, pauses: pauses.sort((a, b) => a.step - b.step), includesValidation };
}

interface Usual {
  sec: number;
  isOutlier: boolean;
  /** One of several slow samples in a row, after which the pace came back, as when a profiler was on. */
  isInEpisode: boolean;
}

/** The pace that each sample should have had, and whether it stands out from that. */
function usualLevels(samples: readonly Sample[]): Usual[] {
  const logs = logsOf(samples);
  // Pauses only ever add, so the fast side of the spread shows the noise even when every other sample holds one.
  const fastSideSigma = (quantile(logs, 0.35) - quantile(logs, 0.1)) / 0.896;
  const sigma = Math.min(noiseOf(logs), samples.length >= LEVEL_SAMPLES ? 1.5 * fastSideSigma : Infinity);
  const threshold = Math.max(OUTLIER_SIGMAS * sigma, LEAST_OUTLIER_EXCESS);
  const first = logs.slice(0, LEVEL_SAMPLES);
  let level = Math.min(quantile(first, 0.3) + 0.5 * sigma, median(first));
  let usual: number[] = [];
  let run = { end: 0, isEpisode: false };
  return logs.map((log, at) => {
    if (at >= run.end && log > level + threshold) {
      let end = at;
      while (end < Math.min(logs.length, at + LONGEST_EPISODE_STEPS) && logs[end]! > level + threshold) end++;
      const lasts = end === logs.length || stepsIn(samples.slice(at, end)) >= LONGEST_EPISODE_STEPS;
      const isNewLevel = end - at >= NEW_LEVEL_SAMPLES && lasts;
      run = { end: isNewLevel ? at + 1 : end, isEpisode: !isNewLevel && end - at >= NEW_LEVEL_SAMPLES - 1 && !lasts };
      if (isNewLevel) [level, usual] = [quantile(logs.slice(at, at + NEW_LEVEL_SAMPLES), 0.4), []];
    }
    const isOutlier = log > level + threshold;
    const result = { sec: Math.exp(level), isOutlier, isInEpisode: at < run.end && run.isEpisode };
    if (!isOutlier && usual.push(log) % (LEVEL_SAMPLES / 2) === 0) level = median(usual.slice(-LEVEL_SAMPLES));
    return result;
  });
}

/** Raises the bar until what clears it is rare enough to be pauses. */
function rareEnough(outliers: number[], lostSteps: (at: number) => number, steps: number): number[] {
  let kept = outliers;
  for (let bar = 3; kept.length > Math.max(1, steps / FEWEST_STEPS_PER_PAUSE); bar *= 3)
    kept = kept.filter((at) => lostSteps(at) >= bar);
  return kept;
}

/** A job saves at round numbers, and a logged step time shows that in the step itself or in the next. */
function isPeriodic(samples: readonly Sample[], outliers: number[], nth: number): boolean {
  const { step } = samples[outliers[nth]!]!;
  return [outliers[nth - 1], outliers[nth + 1]].some((other) => {
    const period = other === undefined ? 0 : Math.abs(samples[other]!.step - step);
    return period >= FEWEST_STEPS_PER_PAUSE && (step + 1) % period <= 2;
  });
}
