// The verdict in words, the same on the screen and from `check`. Lists are in order of importance.

import type { Finding, JobState, MfuBasis, Rate, Speed, Split, Throughput, Verdict } from '../model/verdict.ts';
import {
  formatAge,
  formatBytes,
  formatClock,
  formatCount,
  formatDuration,
  formatPercent,
  formatRate,
} from './quantities.ts';
import { shortSpanName } from './span-names.ts';

const TIME_NAMES: Record<string, string> = { startup: 'start-up', between_attempts: 'between attempts' };

export const findingSentences = ({ evidence, action }: Finding): string =>
  `${evidence.replace(/\.+$/, '')}. ${action}`.trimEnd();

type StepUnit = 'step' | 'epoch';

/** Rules speak of steps. Only their own phrases change, since evidence may quote a tag or an error. */
export const inUnit = (evidence: string, unit: StepUnit = 'step'): string =>
  evidence.replace(/(?<=\b(?:at|since|about) )step(?= \d)|^step(?=s take )/, unit);

export function positionWords({
  step,
  totalSteps,
  stepUnit,
}: Pick<Verdict, 'step' | 'totalSteps' | 'stepUnit'>): string | undefined {
  const total = totalSteps === undefined ? '' : ` of ${formatCount(totalSteps)}`;
  return step === undefined ? undefined : `${stepUnit ?? 'step'} ${formatCount(step)}${total}`;
}

/** " at step 70 of 5,000", or nothing before the first step. */
export function atPosition(position: Parameters<typeof positionWords>[0]): string {
  const words = positionWords(position);
  return words === undefined ? '' : ` at ${words}`;
}

export const stepTimeWords = ({ stepTimeSec, isSteady }: Speed, unit: StepUnit = 'step'): string =>
  `${isSteady ? '' : '≈'}${formatDuration(stepTimeSec.mean)}/${unit}`;

export function steadinessWords(
  { isSteady, steadyFromStep, changedAtStep, stepsPerSample }: Speed,
  state: JobState,
  unit: StepUnit = 'step',
): string {
  if (!isSteady && state !== 'running') return `too few ${stepsPerSample > 1 ? 'timing' : unit}s to settle`;
  return isSteady ? `steady since ${unit} ${formatCount(changedAtStep ?? steadyFromStep!)}` : 'warming up';
}

export function speedCaveats({ stepsPerSample, includesValidation }: Speed, unit: StepUnit = 'step'): string[] {
  return [
    ...(stepsPerSample > 1 ? [`means over ${formatCount(stepsPerSample)} ${unit}s`] : []),
    ...(includesValidation ? ['includes validation'] : []),
  ];
}

const FORMULA_WORDS: Record<MfuBasis['formula'], string> = {
  logged_mfu: 'as logged',
  logged_flops: 'logged FLOPs',
  flops_per_token: '--flops-per-token',
  '6N': '6N',
  '6N+12LHT': '6N+12LHT',
};

/** Such as ` of 989 TFLOP/s (H100 SXM bf16, 6N)`. */
function basisWords({ formula, peakTflops, gpu, precision }: MfuBasis): string {
  const peak = peakTflops === undefined ? '' : ` of ${peakTflops} TFLOP/s`;
  return `${peak} (${gpu ? `${gpu} ${precision}, ` : ''}${FORMULA_WORDS[formula]})`;
}

/**
 * The first says how fast in the unit that people in the field ask for. A rate is the whole job's unless it says
 * otherwise, and it says "device" because a job on CPUs has a batch size per device too.
 */
export function rateWords(
  { tokensPerSec, samplesPerSec, tflopsPerGpu, mfu, mfuBasis }: Throughput,
  speed: Speed | undefined,
  stepUnit: StepUnit = 'step',
): string[] {
  const scoped = ({ job, perGpu }: Rate, unit: string): (string | false)[] => [
    job !== undefined && `${formatRate(job)} ${unit}/s`,
    perGpu !== undefined && perGpu !== job && `${formatRate(perGpu)} ${unit}/s per device`,
  ];
  const [tokens, samples] = [scoped(tokensPerSec, 'tokens'), scoped(samplesPerSec, 'samples')];
  return [
    tokens[0] || tokens[1],
    mfu !== undefined && `MFU ${formatPercent(mfu)}${mfuBasis ? basisWords(mfuBasis) : ''}`,
    tflopsPerGpu !== undefined && `${formatRate(tflopsPerGpu)} TFLOP/s per GPU`,
    samples[0] || samples[1],
    speed !== undefined && `${formatRate(1 / speed.stepTimeSec.mean)} ${stepUnit}s/s`,
    tokens[0] && tokens[1],
    samples[0] && samples[1],
  ].filter((words) => typeof words === 'string');
}

/** The time left, and the local time at which it ends. */
export function etaWords(etaSec: number, nowSec: number): [left: string, at: string] {
  const [now, end] = [new Date(nowSec * 1000), new Date((nowSec + etaSec) * 1000)];
  const time = end.toTimeString().slice(0, 5);
  const day =
    end.toDateString() === now.toDateString()
      ? ''
      : end.toDateString().slice(...(etaSec < 6 * 86_400 ? [0, 4] : [4, 11]));
  return [`ETA ${formatClock(etaSec)}`, etaSec < 300 * 86_400 ? `done at ${day}${time}` : ''];
}

export function splitWords(split: Split): string[] {
  const shares = Object.entries(split).filter(([, share]) => share >= 0.005);
  return shares
    .sort((a, b) => b[1] - a[1])
    .map(([name, share]) => `${TIME_NAMES[name] ?? shortSpanName(name)} ${formatPercent(share)}`);
}

/** "after backward", for the key `after_model_backward`. */
export function positionInStepWords(position: string): string {
  const part = /^after_(.+)/.exec(position)?.[1];
  return part === undefined ? 'at the start' : `after ${shortSpanName(part)}`;
}

/** Where in a step its unaccounted time falls, once that is a tenth of it. */
export function unaccountedWords({ stepSplit, unaccountedSplit = {} }: Verdict): string[] {
  if ((stepSplit?.unaccounted ?? 0) < 0.1) return [];
  return splitWords(
    Object.fromEntries(Object.entries(unaccountedSplit).map(([key, share]) => [positionInStepWords(key), share])),
  );
}

export function storageWords(
  freeBytes: number | undefined,
  checkpointSec: number | undefined,
  nowSec: number,
): string[] {
  return [
    ...(checkpointSec === undefined ? [] : [`checkpoint ${formatAge(nowSec - checkpointSec)} old`]),
    ...(freeBytes === undefined ? [] : [`${formatBytes(freeBytes)} free`]),
  ];
}
