// `trainwatch/recorder`. Everything here is public and must keep working: docs/typescript-recorder.md is the contract.
export { SPAN } from '../model/span-names.ts';
export type { OpenPhase, OpenSpan, Outcome, PhaseOptions, Recorder, RecorderOptions, SpanOptions } from './api.ts';
export { type Callback, CallbackNode, CallbackOrder, CallbackScope, type RunState } from './callbacks/callback.ts';
export { MetricCallback } from './callbacks/metric-callback.ts';
export { ProfilerCallback } from './callbacks/profiler-callback.ts';
export { runStages, type Stage } from './callbacks/run-stages.ts';
export { SpanCallback } from './callbacks/span-callback.ts';
export { CallbackWrapper } from './callbacks/wrapper.ts';
export { startRecorder } from './start.ts';
export { tfjsCallback } from './tfjs-callback.ts';
