// Catalyst's loop: stages of epochs of loaders of batches, with a hook at the start and the end of each.
import { launcherRank } from '../environment.ts';
import { describeError } from '../values.ts';
import type { Callback, Hook, RunState } from './callback.ts';
import { type NamedCallbacks, selectCallbacks } from './selection.ts';
import { WeightedMeans } from './weighted-means.ts';

type Batches<Batch> = Iterable<Batch> | AsyncIterable<Batch>;

export interface Stage<Batch = unknown> {
  name: string;
  /** The default is 1. */
  epochs?: number;
  /** Run in turn in each epoch. A generator can be read only once, so give a function that makes it. */
  loaders: Readonly<Record<string, Batches<Batch> | ((state: RunState<Batch>) => Batches<Batch>)>>;
  /** The batch's work. If it returns an object, or a promise of one, that holds the batch's metrics. */
  handleBatch(batch: Batch, state: RunState<Batch>): unknown;
  callbacks?: Readonly<Record<string, Callback<NoInfer<Batch>>>>;
  /** False leaves behind the callbacks of the experiment's scope. */
  migrateFromPreviousStage?: boolean;
}

/** An error in the work or in a hook goes to every `onException`, and is then thrown. No pending end hook runs. */
export async function runStages<Batch>(
  stages: readonly Stage<Batch>[],
  options: { rank?: number } = {},
): Promise<void> {
  const runner = new Runner<Batch>(options.rank ?? launcherRank() ?? -1);
  try {
    for (const stage of stages) await runner.runStage(stage);
  } catch (error) {
    await runner.callOnException(error);
    throw error;
  }
}

class Runner<Batch> {
  private callbacks: NamedCallbacks<Batch> = [];
  private readonly state: { -readonly [Key in keyof RunState<Batch>]: RunState<Batch>[Key] };

  constructor(rank: number) {
    this.state = {
      rank,
      stage: '',
      epoch: 0,
      loader: '',
      isTraining: false,
      step: 0,
      batch: undefined,
      batches: [],
      batchSize: 1,
      batchMetrics: {},
      loaderMetrics: {},
      epochMetrics: {},
      needEarlyStop: false,
      exception: undefined,
    };
  }

  async runStage(stage: Stage<Batch>): Promise<void> {
    const { state } = this;
    const previous = stage.migrateFromPreviousStage === false ? [] : this.callbacks;
    this.callbacks = selectCallbacks(stage.callbacks ?? {}, previous, state.rank);
    Object.assign(state, { stage: stage.name, epoch: 0, loader: '', isTraining: false });
    await this.call('onStageStart');
    while (state.epoch < (stage.epochs ?? 1)) {
      state.epoch++;
      state.epochMetrics = {};
      await this.call('onEpochStart');
      let isLastEpoch = false;
      for (const loader of Object.keys(stage.loaders)) {
        await this.runLoader(stage, loader);
        isLastEpoch = this.takeEarlyStop() || isLastEpoch;
      }
      await this.call('onEpochEnd');
      if (this.takeEarlyStop() || isLastEpoch) break;
    }
    await this.call('onStageEnd');
  }

  async callOnException(exception: unknown): Promise<void> {
    this.state.exception = exception;
    for (const [name, callback] of this.callbacks) {
      try {
        await callback.onException?.(this.state);
      } catch (error) {
        // An error in `onException` must not hide the original error, or keep the other callbacks from seeing it.
        process.emitWarning(`onException of ${name} failed: ${describeError(error)}`);
      }
    }
  }

  private async runLoader(stage: Stage<Batch>, loader: string): Promise<void> {
    const { state } = this;
    const source = stage.loaders[loader]!;
    const means = new WeightedMeans();
    Object.assign(state, { loader, isTraining: loader.startsWith('train'), loaderMetrics: {} });
    state.batches = typeof source === 'function' ? source(state) : source;
    await this.call('onLoaderStart');
    for await (const batch of state.batches) {
      Object.assign(state, { batch, batchSize: 1, batchMetrics: {} });
      if (state.isTraining) state.step++;
      await this.call('onBatchStart');
      const metrics = await stage.handleBatch(batch, state);
      if (typeof metrics === 'object') Object.assign(state.batchMetrics, metrics);
      await this.call('onBatchEnd');
      means.add(state.batchMetrics, state.batchSize);
      if (this.takeEarlyStop()) break;
    }
    state.batch = undefined;
    state.loaderMetrics = means.values();
    state.epochMetrics[loader] = state.loaderMetrics;
    await this.call('onLoaderEnd');
  }

  private takeEarlyStop(): boolean {
    const { needEarlyStop } = this.state;
    this.state.needEarlyStop = false;
    return needEarlyStop;
  }

  private async call(hook: Hook): Promise<void> {
    for (const [, callback] of this.callbacks) {
      const result = callback[hook]?.(this.state);
      if (result !== undefined) await result;
    }
  }
}
