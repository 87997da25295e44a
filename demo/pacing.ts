// This model is so small that a step takes a few milliseconds: too fast to watch, and a whole core to run. So each
// part does its real work and then waits, standing in for a bigger model on an accelerator. Spans measure both.
import { SPAN } from '../src/model/span-names.ts';

export const STAND_IN_WAIT_MS = {
  [SPAN.dataLoading]: 3,
  [SPAN.forward]: 24,
  [SPAN.backward]: 46,
  [SPAN.optimizerUpdate]: 7,
  [SPAN.validationStep]: 24,
  [SPAN.checkpointSaveSync]: 300,
} as const;

export type PacedSpan = keyof typeof STAND_IN_WAIT_MS;
export type Wait = (durationMs: number) => Promise<void>;
