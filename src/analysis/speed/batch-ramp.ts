// While the batch grows, the steps to come take longer than the current ones.

import { positiveSetting } from '../../conventions/settings.ts';
import { clamp } from '../../model/clamp.ts';
import type { SettingValue } from '../../model/sink.ts';
import { type Metric, trainingMetric, valueAtStep } from '../metrics/metric.ts';
import type { AttemptSpeed } from './attempt-speed.ts';
import { medianSecOf } from './samples.ts';
import { varyingBatch } from './work.ts';

/** With no final size in the settings, a batch that grew in the last third of the steps may grow again. */
const RECENT_SHARE = 1 / 3;
/** Batches that are packed by length differ from step to step without any ramp. */
const LEAST_GROWTH = 1.05;
const MOST_STAGES = 10_000;

interface BatchRamp {
  /** What the larger batches will add to the mean step from here on. 0 if the settings do not give the schedule. */
  extraSecPerStep: number;
}

/** Undefined unless the batch is still growing. */
export function batchRamp(
  metrics: readonly Metric[],
  settings: ReadonlyMap<string, SettingValue>,
  speed: AttemptSpeed,
  step: number,
  stepsLeft: number,
): BatchRamp | undefined {
  const logged = trainingMetric(metrics, 'batch_size')?.series.points;
  const batchAt = varyingBatch(metrics);
  const batch = batchAt?.(step) ?? (logged && valueAtStep(logged, step));
  const fullBatch = positiveSetting(settings, 'globalBatchSize');
  if (!batch || batch < 0 || stepsLeft <= 0 || (fullBatch !== undefined && batch >= fullBatch)) return undefined;

  // Megatron-LM's `rampup_batch_size`: ['32', '32', '22400'] is the first size, the increment and the samples it takes.
  const [first, increment, samples] = `${settings.get('rampup_batch_size')}`.match(/\d+/g)?.map(Number) ?? [];
  const seen = trainingMetric(metrics, 'samples_seen')?.series.points;
  if (!first || !increment || !samples || !fullBatch || !seen || (fullBatch - first) / increment > MOST_STAGES) {
    const isGrowing = batchAt && batch > LEAST_GROWTH * batchAt(step * (1 - RECENT_SHARE));
    return isGrowing ? { extraSecPerStep: 0 } : undefined;
  }

  const samplesPerStage = (samples * increment) / (fullBatch - first);
  let [left, consumed, extraSamples] = [stepsLeft, valueAtStep(seen, step), 0];
  for (let size = batch; size < fullBatch; size += increment) {
    const stageEnd = ((size - first) / increment + 1) * samplesPerStage;
    const steps = clamp((stageEnd - consumed) / size, 0, left);
    extraSamples += steps * (size - batch);
    consumed += steps * size;
    left -= steps;
  }
  extraSamples += left * (fullBatch - batch);
  return { extraSecPerStep: (secPerSample(speed, batch, batchAt) * extraSamples) / stepsLeft };
}

/** What one more sample adds to a step. Part of a step's time is fixed, which two batch sizes show. */
function secPerSample(speed: AttemptSpeed, batch: number, batchAt?: (step: number) => number): number {
  const nowSec = speed.stepTimeSec.mean;
  const early = speed.stretches[0] ? speed.samplesIn(speed.stretches[0]) : [];
  const earlyBatch = early[0] && batchAt?.(early[0].step);
  if (!earlyBatch || earlyBatch >= batch) return nowSec / batch;
  const earlySec = medianSecOf(early.filter(({ step }) => batchAt!(step) === earlyBatch));
  return clamp((nowSec - earlySec) / (batch - earlyBatch), 0, nowSec / batch);
}
