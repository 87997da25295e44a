// The callback model of Catalyst 20.10, with its constants.

/** Callbacks run in ascending order, in end hooks too. Any integer will do. */
export const CallbackOrder = {
  Internal: 0,
  Metric: 20,
  MetricAggregation: 40,
  Optimizer: 60,
  Validation: 80,
  Scheduler: 100,
  Logging: 120,
  External: 200,
} as const;

/** Where a distributed job runs a callback: everywhere, on rank 0, or on the others. Any other job runs them all. */
export const CallbackNode = { All: 0, Master: 1, Worker: 2 } as const;
export type CallbackNode = (typeof CallbackNode)[keyof typeof CallbackNode];

/** A callback of the experiment's scope is carried into later stages, with its state. */
export const CallbackScope = { Stage: 0, Experiment: 1 } as const;
export type CallbackScope = (typeof CallbackScope)[keyof typeof CallbackScope];

/** What every hook is given. */
export interface RunState<Batch = unknown> {
  /** -1 when the job is not distributed. */
  readonly rank: number;
  readonly stage: string;
  /** From 1 in each stage. */
  readonly epoch: number;
  readonly loader: string;
  /** Whether the loader's name starts with `train`. */
  readonly isTraining: boolean;
  /** Training batches begun so far, over all stages. */
  readonly step: number;
  readonly batch: Batch | undefined;
  /** The loader's batches. `onLoaderStart` may replace them. */
  batches: Iterable<Batch> | AsyncIterable<Batch>;
  /** The batch's weight in `loaderMetrics`: 1 unless it is set. */
  batchSize: number;
  /** What the batch's work returned. Callbacks may add to it. */
  batchMetrics: Record<string, number>;
  /** The means of `batchMetrics`, from `onLoaderEnd` on. */
  loaderMetrics: Record<string, number>;
  /** `loaderMetrics` by loader, for the epoch so far. */
  epochMetrics: Record<string, Record<string, number>>;
  /** Set in a batch, it ends the loader. Set after the loader's last batch, it ends the stage with the epoch. */
  needEarlyStop: boolean;
  readonly exception: unknown;
}

/** A hook may return a promise, which is waited for. */
export interface Callback<Batch = unknown> {
  readonly order: number;
  readonly node?: CallbackNode;
  readonly scope?: CallbackScope;
  onStageStart?(state: RunState<Batch>): unknown;
  onEpochStart?(state: RunState<Batch>): unknown;
  onLoaderStart?(state: RunState<Batch>): unknown;
  onBatchStart?(state: RunState<Batch>): unknown;
  onBatchEnd?(state: RunState<Batch>): unknown;
  onLoaderEnd?(state: RunState<Batch>): unknown;
  onEpochEnd?(state: RunState<Batch>): unknown;
  onStageEnd?(state: RunState<Batch>): unknown;
  onException?(state: RunState<Batch>): unknown;
}

export type Hook = Extract<keyof Callback, `on${string}`>;

export function assertIsCallback(callback: { order: number } | undefined, name: string): void {
  if (!Number.isInteger(callback?.order)) throw new TypeError(`${name} is not a callback: it needs an integer order`);
}
