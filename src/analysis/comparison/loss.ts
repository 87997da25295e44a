// The loss of two jobs at the same step.

import { clamp } from '../../model/clamp.ts';
import { type LossDifference, mapSides, SIDES, type Sides } from '../../model/comparison.ts';
import type { JobFacts } from '../job-facts.ts';
import { largest, mean, sum } from '../numbers/robust.ts';
import { align, countAlike, OTHER_UNITS, type Pair } from './aligned-points.ts';
import { areAlike, chooseLosses } from './loss-choice.ts';
import { beyondNoise, FEWEST_POINTS, lackOf, margin, RUN_TO_RUN, TOO_FEW_POINTS } from './noise.ts';

const SMOOTHED_SHARE = 0.1;
const MOST_SMOOTHED = 100;
const FEWEST_SMOOTHED = 5;
const POINTS_FOR_NOISE = 12;
const MOST_CORRELATION = 0.8;

export function compareLoss(jobs: Sides<JobFacts>, isEvaluation: boolean): LossDifference {
  const chosen = chooseLosses(jobs, isEvaluation);
  const known = {
    labels: mapSides(chosen, (loss) => loss?.metric.label),
    nonFinite: mapSides(chosen, (loss) => {
      const gap = loss?.nonFinite.ongoing;
      return gap && { sinceStep: gap.firstStep, value: gap.value };
    }),
    hasMovingTarget: jobs.baseline.hasMovingTarget || jobs.candidate.hasMovingTarget,
  };
  if (!chosen.baseline || !chosen.candidate) return { ...known, doubt: lackOf(chosen) };
  const losses = { baseline: chosen.baseline, candidate: chosen.candidate };
  if (SIDES.some((side) => losses[side].hasCountedSteps)) return { ...known, doubt: 'a log does not give its steps' };
  if (!countAlike(jobs)) return { ...known, doubt: OTHER_UNITS };

  const series = mapSides(losses, ({ metric }) => metric.series.points);
  const { pairs, count, slackSteps } = align(jobs, series, MOST_SMOOTHED, !isEvaluation);
  const lastStep = pairs.at(-1)?.step;
  if (lastStep === undefined) return { ...known, doubt: 'no logged step in common' };

  // A validation loss is a mean already.
  const fewest = isEvaluation ? 1 : Math.min(FEWEST_SMOOTHED, Math.ceil(count / 2));
  const size = clamp(Math.round(SMOOTHED_SHARE * count), fewest, MOST_SMOOTHED);
  const broken = mapSides(known.nonFinite, (gap) => (gap && gap.sinceStep <= lastStep ? gap.value : undefined));
  if (broken.baseline !== undefined || broken.candidate !== undefined) {
    const [baseline, candidate] = SIDES.map((side) => broken[side] ?? finiteMean(pairs.slice(-size), side));
    const outcome = broken.baseline === undefined ? 'worse' : broken.candidate === undefined ? 'better' : undefined;
    const doubt = outcome ? undefined : 'neither loss is finite';
    return { ...known, step: lastStep, fromStep: pairs.slice(-size)[0]!.step, baseline, candidate, outcome, doubt };
  }

  const finite = pairs.filter((pair) => Number.isFinite(pair.candidate - pair.baseline));
  const window = finite.slice(-size);
  if (window.length === 0) return { ...known, doubt: 'no step at which both are finite' };
  const values = { baseline: finiteMean(window, 'baseline')!, candidate: finiteMean(window, 'candidate')! };
  const result = { ...known, ...values, step: window.at(-1)!.step, fromStep: window[0]!.step };
  if (!areAlike(losses.baseline.metric, losses.candidate.metric)) return { ...result, doubt: 'different metrics' };
  if (known.hasMovingTarget) return { ...result, doubt: 'lower is not better in reinforcement learning or a GAN' };
  if (finite.length < FEWEST_POINTS) return { ...result, doubt: TOO_FEW_POINTS };

  const recent = finite.slice(-Math.max(size, POINTS_FOR_NOISE));
  const chance = Math.max(
    margin(standardError(recent, window.length), recent.length),
    RUN_TO_RUN.loss * Math.abs(values.baseline),
  );
  const misalignment = slackSteps * slopeOf(finite.slice(-Math.max(size, 2)));
  return { ...result, ...beyondNoise(values, chance + misalignment) };
}

function finiteMean(pairs: Pair[], side: keyof Sides<unknown>): number | undefined {
  const values = pairs.map((pair) => pair[side]).filter(Number.isFinite);
  return values.length > 0 ? mean(values) : undefined;
}

/**
 * The standard error of the mean of the last `size` differences between the jobs. Differences cancel the fall that both
 * share.
 */
function standardError(pairs: Pair[], size: number): number {
  const sizeOf = ({ baseline, candidate }: Pair): number => Math.abs(baseline) + Math.abs(candidate);
  const level = largest(pairs.slice(-size).map(sizeOf));
  // Gaps from when the loss was far higher are scaled down to its level now.
  const gaps = pairs.map((pair) => (pair.candidate - pair.baseline) * Math.min(1, level / sizeOf(pair) || 0));
  const changes = gaps.slice(1).map((gap, at) => gap - gaps[at]!);
  const jitter = mean(changes.map((change) => change ** 2)) / 2;
  const centre = mean(gaps.slice(-size));
  const deviations = gaps.slice(-size).map((gap) => gap - centre);
  const squares = sum(deviations.map((deviation) => deviation ** 2));
  // Neighbouring batches, or a writer's own running mean, make points that are not independent.
  const lagged = sum(deviations.slice(1).map((deviation, at) => deviation * deviations[at]!));
  const correlation = clamp(lagged / squares || 0, 0, MOST_CORRELATION);
  const variance = Math.max(jitter, squares / Math.max(1, size - 1));
  return Math.sqrt((variance / size) * ((1 + correlation) / (1 - correlation)));
}

/**
 * The baseline's slope per step, which widens the margin. The candidate's is not used, since it would hide a loss that
 * explodes.
 */
function slopeOf(pairs: Pair[]): number {
  const [first, last] = [pairs[0]!, pairs.at(-1)!];
  return last.step > first.step ? Math.abs(last.baseline - first.baseline) / (last.step - first.step) : 0;
}
