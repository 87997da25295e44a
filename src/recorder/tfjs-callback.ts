// Written to the shape of TensorFlow.js 4.22's callbacks, so that it needs neither that package nor its types.
import { SPAN } from '../model/span-names.ts';
import type { OpenSpan, Recorder } from './api.ts';

type Logs = Readonly<Record<string, unknown>>;

interface FitParams {
  epochs?: number | null;
  samples?: number | null;
  steps?: number | null;
  batchSize?: number | null;
}

export interface TfjsCallback {
  setParams(params: object): void;
  setModel(model: unknown): void;
  onTrainBegin(): Promise<void>;
  onEpochBegin(epoch: number): Promise<void>;
  onBatchBegin(): Promise<void>;
  onBatchEnd(batch: number, logs?: Logs): Promise<void>;
  onEpochEnd(epoch: number, logs?: Logs): Promise<void>;
  onTrainEnd(): Promise<void>;
}

/**
 * For the `callbacks` of `model.fit` and `model.fitDataset`. Steps count on over every call that it is given to, and
 * `totalSteps` is for when there will be several.
 */
export function tfjsCallback(recorder: Recorder, { totalSteps }: { totalSteps?: number } = {}): TfjsCallback {
  let params: FitParams = {};
  let step = 0;
  let isFirstEpoch = true;
  let hasBatchSize = false;
  let loop: OpenSpan | undefined;
  let iteration: OpenSpan | undefined;

  return {
    // If an earlier callback in the list is a class instance, TensorFlow.js assumes that this one is too, and calls
    // these two.
    setParams(given) {
      params = given;
    },
    setModel() {},
    // Otherwise it copies the hooks onto an object of its own, which holds the parameters.
    async onTrainBegin(this: { params?: FitParams } | undefined) {
      params = this?.params ?? params;
      // If the last `fit` threw, no hook ran to end its spans.
      iteration?.discard();
      loop?.end();
      loop = recorder.startSpan(SPAN.trainingLoop);
      isFirstEpoch = true;
    },
    async onEpochBegin(epoch) {
      if (!isFirstEpoch) return;
      isFirstEpoch = false;
      const perEpoch = stepsPerEpoch(params);
      // The first epoch is above 0 when `initialEpoch` resumes a training.
      if (perEpoch && step === 0) step = epoch * perEpoch;
      const lastStep = perEpoch && params.epochs ? step + (params.epochs - epoch) * perEpoch : undefined;
      recorder.settings({ total_steps: totalSteps ?? lastStep });
    },
    async onBatchBegin() {
      iteration = recorder.startSpan(SPAN.trainingStep, { step: ++step });
    },
    async onBatchEnd(_, logs) {
      const { batch: _index, size, ...metrics } = logs ?? {};
      const values = await tagged('train', Object.entries(metrics));
      iteration?.end();
      if (!hasBatchSize) recorder.settings({ batch_size: size });
      hasBatchSize = true;
      recorder.scalars(step, values);
    },
    async onEpochEnd(_, logs) {
      const validation = Object.entries(logs ?? {}).filter(([name]) => name.startsWith('val_'));
      const metrics = validation.map(([name, value]) => [name.slice('val_'.length), value] as const);
      recorder.scalars(step, await tagged('val', metrics));
    },
    async onTrainEnd() {
      loop?.end();
    },
  };
}

function stepsPerEpoch({ steps, samples, batchSize }: FitParams): number | undefined {
  const count = steps ?? (samples && batchSize ? Math.ceil(samples / batchSize) : undefined);
  return Number.isFinite(count) ? count : undefined;
}

async function tagged(split: string, metrics: (readonly [string, unknown])[]) {
  const valueByTag: Record<string, number | undefined> = {};
  for (const [name, value] of metrics) valueByTag[`${split}/${name}`] = await numberIn(value);
  return valueByTag;
}

async function numberIn(value: unknown): Promise<number | undefined> {
  if (typeof value === 'number') return value;
  try {
    const numbers = await (value as { data(): Promise<ArrayLike<number>> }).data();
    return numbers.length === 1 ? numbers[0] : undefined;
  } catch {
    // Another callback has disposed of the tensor, or has logged something that is no number.
    return undefined;
  }
}
