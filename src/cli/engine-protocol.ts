// The messages between the screen's process and the engine's. At most one snapshot is in flight.

import type { Snapshot } from '../model/snapshot.ts';
import type { ViewRequest } from '../model/view-request.ts';
import type { EngineSetup } from './engine-setup.ts';

export type ToEngine =
  | { type: 'start'; setup: EngineSetup }
  /** Answered at once. */
  | { type: 'view'; view: ViewRequest }
  /** Answered when something has changed, or after a while. */
  | { type: 'next' };

export type FromEngine =
  | { type: 'answer'; snapshot: Snapshot }
  | { type: 'refusal'; message: string }
  | { type: 'crash'; description: string };
