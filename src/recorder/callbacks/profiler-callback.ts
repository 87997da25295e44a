import type { OpenPhase, PhaseOptions, Recorder } from '../api.ts';
import { type Callback, CallbackOrder, CallbackScope, type RunState } from './callback.ts';

/** Profiles each stage as a phase of the same name. */
export class ProfilerCallback implements Callback {
  readonly order: number = CallbackOrder.Internal;
  readonly scope: CallbackScope = CallbackScope.Experiment;
  private phase: OpenPhase | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly options?: PhaseOptions,
  ) {}

  onStageStart({ stage }: RunState): void {
    this.phase?.end();
    this.phase = this.recorder.startPhase(stage, this.options);
  }

  onStageEnd(): void {
    this.phase?.end();
  }

  onException(): void {
    this.phase?.end();
  }
}
