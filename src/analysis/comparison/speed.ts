// Which of two jobs gets through its data faster.

import { type KnownSetting, positiveSetting } from '../../conventions/settings.ts';
import {
  mapSides,
  type RatePair,
  SIDES,
  type Sides,
  type SpeedBasis,
  type SpeedDifference,
} from '../../model/comparison.ts';
import type { Rate } from '../../model/verdict.ts';
import type { JobFacts } from '../job-facts.ts';
import { countAlike, OTHER_UNITS } from './aligned-points.ts';
import { beyondNoise, FEWEST_POINTS, margin, RUN_TO_RUN, TOO_FEW_POINTS } from './noise.ts';

/** The work in a step is worked out from rates, which are rounded or timed a little differently. */
const SAME_WORK = 0.02;

// biome-ignore format: one list
const SETTINGS_OF_WORK: readonly KnownSetting[] = [
  'globalBatchSize', 'deviceBatchSize', 'batchSize', 'accumulation', 'sequenceLength', 'tokensPerStep',
];

/** The whole job's rates, unless more of the two jobs give a rate per GPU. */
export function pairRates(rates: Sides<Rate>): RatePair {
  const known = (scope: keyof Rate): number => SIDES.filter((side) => rates[side][scope] !== undefined).length;
  const isPerGpu = known('perGpu') > known('job');
  return { ...mapSides(rates, (rate) => (isPerGpu ? rate.perGpu : rate.job)), isPerGpu };
}

export function compareSpeed(jobs: Sides<JobFacts>, rates: Record<'tokens' | 'samples', RatePair>): SpeedDifference {
  const { baseline, candidate } = mapSides(jobs, ({ speed }) =>
    speed && speed.stepTimeSec.mean > 0 ? speed : undefined,
  );
  const isProvisional = baseline?.isSteady === false || candidate?.isSteady === false;
  if (!baseline || !candidate) {
    const whose = baseline ? 'only the baseline gives a' : candidate ? 'the baseline gives no' : 'neither job gives a';
    const values = { baseline: baseline?.stepTimeSec.mean, candidate: candidate?.stepTimeSec.mean };
    return { ...values, basis: 'steps', isProvisional, doubt: `${whose} step time` };
  }

  const speeds = { baseline, candidate };
  const stepSec = mapSides(speeds, ({ stepTimeSec }) => stepTimeSec.mean);
  const work = workOf(stepSec, rates);
  const values = { ...stepSec, baseline: stepSec.baseline * (work?.ratio ?? 1) };
  const result = { ...values, basis: work?.basis ?? 'steps', isProvisional };
  if (!work && !countAlike(jobs)) return { ...result, doubt: OTHER_UNITS };
  if (!candidate.isSteady) return { ...result, doubt: 'the speed has not settled' };
  if (!baseline.isSteady) return { ...result, doubt: "the baseline's speed has not settled" };
  if (!work && settingsOfWorkDiffer(jobs)) return { ...result, doubt: 'the batches differ, by an unknown amount' };
  if (baseline.includesValidation !== candidate.includesValidation)
    return { ...result, doubt: 'only one step time includes validation' };
  if (SIDES.some((side) => speeds[side].current.length < FEWEST_POINTS)) return { ...result, doubt: TOO_FEW_POINTS };

  const margins = SIDES.map(
    (side) => (margin(speeds[side].standardErrorSec, speeds[side].current.length) * values[side]) / stepSec[side],
  );
  return { ...result, ...beyondNoise(values, Math.max(Math.hypot(...margins), RUN_TO_RUN.speed * values.baseline)) };
}

/** How many times the baseline's work a step of the candidate holds. */
function workOf(
  stepSec: Sides<number>,
  rates: Record<'tokens' | 'samples', RatePair>,
): { basis: SpeedBasis; ratio: number } | undefined {
  for (const basis of ['tokens', 'samples'] as const) {
    const { baseline, candidate } = rates[basis];
    if (!baseline || !candidate) continue;
    const ratio = (candidate * stepSec.candidate) / (baseline * stepSec.baseline);
    return Math.abs(ratio - 1) > SAME_WORK ? { basis, ratio } : { basis: 'steps', ratio: 1 };
  }
  return undefined;
}

function settingsOfWorkDiffer(jobs: Sides<JobFacts>): boolean {
  return SETTINGS_OF_WORK.some((which) => {
    const { baseline, candidate } = mapSides(jobs, ({ settings }) => positiveSetting(settings, which));
    return baseline !== undefined && candidate !== undefined && baseline !== candidate;
  });
}
