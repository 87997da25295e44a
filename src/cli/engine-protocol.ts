// The messages between the screen's process and the engine's. At most one snapshot is in flight.
import type { LogOptions } from '../engine/logs.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { Snapshot, ViewRequest } from '../model/snapshot.ts';

export type ToEngine =
  | { type: 'start'; logs: LogOptions; job: JobOptions; baseline?: LogOptions }
  /** Answered at once. */
  | { type: 'view'; view: ViewRequest }
  /** Answered when something has changed, or after a while. */
  | { type: 'next' };

export type FromEngine = { type: 'answer'; snapshot: Snapshot } | { type: 'crash'; description: string };
