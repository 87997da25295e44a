/** Records a job into a trace file of its own. No method throws an error of its own, and only `end` waits. */
export interface Recorder {
  /** Runs `work` in a span that lasts until it returns or its promise settles. Results and errors pass through. */
  span<T>(name: string, work: () => T, options?: SpanOptions): T;
  /** For a span that starts in one hook and ends in another. Until it ends, it is the parent of its caller's new spans. */
  startSpan(name: string, options?: SpanOptions): OpenSpan;
  /** Samples CPU, memory and GPU memory until `work` returns or its promise settles. */
  phase<T>(name: string, work: () => T, options?: PhaseOptions): T;
  startPhase(name: string, options?: PhaseOptions): OpenPhase;
  /** Numbers at a step. NaN and the infinities are kept, and `undefined` is left out. */
  scalars(step: number, valueByTag: Readonly<Record<string, number | undefined>>): void;
  /** Hyperparameters. `total_steps` gives an ETA, and `global_batch_size` and `seq_len` give rates. */
  settings(values: object): void;
  /** Closes what is open and waits briefly for the disk. It is called for you when the process exits. */
  end(outcome?: Outcome): void;
}

export interface RecorderOptions {
  /** By default from `RANK`, `OMPI_COMM_WORLD_RANK`, `PMI_RANK` or `SLURM_PROCID`, in that order. */
  rank?: number;
  /** By default from `WORLD_SIZE`, `OMPI_COMM_WORLD_SIZE`, `PMI_SIZE` or `SLURM_STEP_NUM_TASKS`, in that order. */
  worldSize?: number;
}

export interface SpanOptions {
  /** Marks the span as that training step. */
  step?: number;
}

export interface OpenSpan {
  /** With an error, the span counts as failed. */
  end(error?: unknown): void;
  /** Ends the span without counting it. */
  discard(): void;
}

export interface PhaseOptions {
  /** Between samples. The default is 0.1. */
  intervalSec?: number;
}

export interface OpenPhase {
  end(): void;
}

export type Outcome = { exitCode: number } | { signal: string } | { error: unknown };
