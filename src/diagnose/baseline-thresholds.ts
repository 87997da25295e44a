// Compares a job with its baseline. It fails only by a difference that exceeds both the tolerance and the noise.
import { TOO_FEW_POINTS } from '../analysis/comparison/noise.ts';
import { type Comparison, changeOf, type Difference, type LossDifference } from '../model/comparison.ts';
import type { ThresholdResult } from '../model/thresholds.ts';
import type { Verdict } from '../model/verdict.ts';
import { changeSize, higherOrLower, nonFiniteWords, slowerOrFaster } from '../wording/comparison.ts';
import { formatBytes, formatCount, formatDuration, formatNumber } from '../wording/quantities.ts';

/** With too few validations to measure the noise, it is taken to be this share of the baseline's loss. */
const NOISE_OF_FEW_POINTS = 1;

/** Leaves out what neither job logs. */
export function judgeAgainstBaseline(comparison: Comparison, tolerance: number, verdict: Verdict): ThresholdResult[] {
  return [
    stepTime(comparison, tolerance),
    loss(comparison, tolerance, verdict),
    validationLoss(comparison, tolerance),
    memory(comparison, tolerance),
  ].flat();
}

const isLogged = ({ baseline, candidate }: { baseline?: unknown; candidate?: unknown }): boolean =>
  baseline !== undefined || candidate !== undefined;

function stepTime({ speed }: Comparison, tolerance: number): ThresholdResult | [] {
  if (!isLogged(speed)) return [];
  const scaled = speed.basis === 'steps' ? '' : ` for as many ${speed.basis}`;
  return held(
    'baseline_step_time',
    'step time',
    speed,
    tolerance,
    formatDuration,
    `${scaled}: ${slowerOrFaster(speed)}`,
  );
}

function loss(comparison: Comparison, tolerance: number, { findings }: Verdict): ThresholdResult | [] {
  const isTraining = isLogged(comparison.loss.labels);
  const difference: LossDifference = isTraining ? comparison.loss : comparison.validationLoss;
  const { labels, step, baseline = 0, candidate = 0, hasMovingTarget } = difference;
  if (!isLogged(labels) || hasMovingTarget) return [];
  const name = 'baseline_loss';
  if (!Number.isFinite(baseline) || !Number.isFinite(candidate)) {
    // One overflow may be a step that loss scaling skips, which only the rule for it can tell.
    const isBroken = findings.some(({ code, severity }) => code === 'non_finite' && severity === 'critical');
    const isMet = isBroken && difference.outcome === 'worse' ? false : undefined;
    return { name, value: difference.candidate, isMet, message: nonFiniteWords(difference).join(', and ') };
  }
  const title = `${isTraining ? '' : 'validation '}loss${step === undefined ? '' : ` at step ${formatCount(step)}`}`;
  return held(name, title, difference, tolerance, formatNumber);
}

/** Only when it can be judged: a short check often ends before the first validation. */
function validationLoss({ loss, validationLoss: difference }: Comparison, tolerance: number): ThresholdResult | [] {
  const { baseline, candidate, step, doubt, outcome } = difference;
  if (!isLogged(loss.labels) || baseline === undefined || candidate === undefined || difference.hasMovingTarget)
    return [];
  const name = 'baseline_validation_loss';
  const title = `validation loss at step ${formatCount(step!)}`;
  if (!Number.isFinite(candidate) && outcome === 'worse')
    return { name, value: candidate, isMet: false, message: `${title} is ${formatNumber(candidate)}` };
  const noise = doubt === TOO_FEW_POINTS ? NOISE_OF_FEW_POINTS * Math.abs(baseline) : difference.noise;
  return noise === undefined ? [] : held(name, title, { ...difference, noise }, tolerance, formatNumber);
}

function memory({ peakMemoryBytes }: Comparison, tolerance: number): ThresholdResult | [] {
  return isLogged(peakMemoryBytes)
    ? held('baseline_memory', 'peak memory', peakMemoryBytes, tolerance, formatBytes)
    : [];
}

function held(
  name: string,
  title: string,
  difference: Difference,
  tolerance: number,
  format: (value: number) => string,
  change = `: ${higherOrLower(changeOf(difference)) ?? 'not the same'}`,
): ThresholdResult {
  const { baseline, candidate, noise, doubt } = difference;
  if (baseline === undefined || candidate === undefined || noise === undefined)
    return { name, message: `${title} cannot be compared with the baseline: ${doubt}` };
  const tolerated = baseline + tolerance * Math.abs(baseline);
  const limit = Math.max(tolerated, baseline + noise);
  const isMet = candidate <= limit;
  const standing = `${candidate <= tolerated ? 'within' : 'past'} the tolerance of ${changeSize(tolerance)}`;
  const excuse = candidate <= tolerated ? '' : isMet ? ' but within the noise' : ' and the noise';
  const outcome = candidate > baseline ? `, ${standing}${excuse}` : '';
  const message = `${title} is ${format(candidate)} against the baseline's ${format(baseline)}${change}${outcome}`;
  return { name, limit, value: candidate, isMet, message };
}
