// How much data one step holds, from flags, logged series or settings.
import { positiveSetting } from '../../conventions/settings.ts';
import type { JobOptions } from '../../model/job-options.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { Rate } from '../../model/verdict.ts';
import type { Points } from '../../store/points.ts';
import { type Metric, trainingMetric, valueAtStep } from '../metrics/metric.ts';

const COUNTER_POINTS = 20;

export interface Work {
  samples: Rate;
  tokens: Rate;
  /** Of the whole job. */
  flops?: number;
  gpus?: number;
}

export function workPerStep(
  metrics: readonly Metric[],
  settings: ReadonlyMap<string, SettingValue>,
  options: JobOptions,
  ranksSeen?: number,
): Work {
  const setting = (which: Parameters<typeof positiveSetting>[1]): number | undefined =>
    positiveSetting(settings, which);
  const counted = (role: Metric['role']): number | undefined =>
    growthPerStep(trainingMetric(metrics, role)?.series.points);
  const gpus = options.gpus ?? setting('worldSize') ?? ranksSeen;
  const accumulation = setting('accumulation') ?? 1;
  const batchPoints = trainingMetric(metrics, 'batch_size')?.series.points;

  const stated =
    options.batchSize ??
    positive(batchPoints?.valueAt(batchPoints.length - 1)) ??
    counted('samples_seen') ??
    setting('globalBatchSize');
  const perDevice = times(setting('deviceBatchSize'), accumulation);
  const ofOneProcess =
    (gpus ?? 1) === 1 && perDevice === undefined ? times(setting('batchSize'), accumulation) : undefined;
  const samples = bothScopes(stated === undefined ? { job: ofOneProcess, perGpu: perDevice } : { job: stated }, gpus);

  const length = options.sequenceLength ?? setting('sequenceLength');
  const isFlagged =
    (options.sequenceLength ?? options.batchSize) !== undefined &&
    times(samples.job ?? samples.perGpu, length) !== undefined;
  const statedTokens = isFlagged ? undefined : (counted('tokens_seen') ?? setting('tokensPerStep'));
  const tokens = bothScopes(
    statedTokens === undefined
      ? { job: times(samples.job, length), perGpu: times(samples.perGpu, length) }
      : { job: statedTokens },
    gpus,
  );
  return { samples, tokens, flops: counted('flops_done') ?? times(setting('flopsPerSample'), samples.job), gpus };
}

/** The batch at any step, if the logs show it changing. */
export function varyingBatch(metrics: readonly Metric[]): ((step: number) => number) | undefined {
  const batch = trainingMetric(metrics, 'batch_size')?.series.points;
  const seen = trainingMetric(metrics, 'samples_seen')?.series.points;
  const points = batch ?? seen;
  if (!points || points.length < 2) return undefined;
  const at = (step: number): number => positive(batch ? valueAtStep(batch, step) : growthAt(points, step)) ?? 1;
  // A ramp only goes up. An epoch's last, short batch is no ramp.
  return at(points.stepAt(points.length - 1)) > at(points.stepAt(0)) ? at : undefined;
}

function growthAt(counter: Points, step: number): number {
  const index = Math.max(1, Math.min(counter.length - 1, counter.indexOfStep(step)));
  return (counter.valueAt(index) - counter.valueAt(index - 1)) / (counter.stepAt(index) - counter.stepAt(index - 1));
}

/** Over the latest points, since batches of text vary in length. */
function growthPerStep(counter: Points | undefined): number | undefined {
  if (!counter || counter.length < 2) return undefined;
  const last = counter.length - 1;
  let first = last;
  while (first > Math.max(0, last - COUNTER_POINTS) && counter.valueAt(first - 1) <= counter.valueAt(first)) first--;
  return positive((counter.valueAt(last) - counter.valueAt(first)) / (counter.stepAt(last) - counter.stepAt(first)));
}

export function bothScopes({ job, perGpu }: Rate, gpus: number | undefined): Rate {
  return { job: job ?? times(perGpu, gpus), perGpu: perGpu ?? times(job, gpus && 1 / gpus) };
}

export const times = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? undefined : a * b;

const positive = (value: number | undefined): number | undefined =>
  value !== undefined && value > 0 && value < Infinity ? value : undefined;
