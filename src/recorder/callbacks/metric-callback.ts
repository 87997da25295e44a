import type { Recorder } from '../api.ts';
import { type Callback, CallbackOrder, CallbackScope, type RunState } from './callback.ts';

/** Records metrics as `<loader>/<name>`: each batch's while training, and the means of any other loader at its end. */
export class MetricCallback implements Callback {
  readonly order: number = CallbackOrder.Logging;
  readonly scope: CallbackScope = CallbackScope.Experiment;

  constructor(private readonly recorder: Recorder) {}

  onBatchEnd(state: RunState): void {
    if (state.isTraining) this.record(state, state.batchMetrics);
  }

  onLoaderEnd(state: RunState): void {
    if (!state.isTraining) this.record(state, state.loaderMetrics);
  }

  private record({ step, loader }: RunState, metrics: Record<string, number>): void {
    const tagged = Object.entries(metrics ?? {}).map(([name, value]) => [`${loader}/${name}`, value]);
    this.recorder.scalars(step, Object.fromEntries(tagged));
  }
}
