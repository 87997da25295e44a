// The messages between a command's own process and the engine's.
import type { Demands } from '../../diagnose/judgement.ts';
import type { EngineSetup } from '../../engine/engine.ts';
import type { Overview, OverviewRequest } from '../../model/running-job.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import type { CheckResult } from '../../report/check-document.ts';

export interface CheckRequest {
  demands: Demands;
  timeoutSec: number;
  /** Whether somebody is looking, who should be told what is waited for. */
  announcesWait: boolean;
  warnsOfProblems: boolean;
}

export type ToEngine =
  /** Follows the logs for a screen. At most one snapshot is in flight. */
  | { type: 'follow'; setup: EngineSetup }
  /** Answered at once. */
  | { type: 'view'; view: ViewRequest }
  /** Answered when something has changed, or after a while. */
  | { type: 'next' }
  /** Lists the running jobs, again and again. */
  | { type: 'find'; request: OverviewRequest }
  | { type: 'check'; setup: EngineSetup; request: CheckRequest };

/** Sent before anything that could block. If nothing follows within `leftSec`, reading is stuck. */
export interface CheckProgress {
  type: 'checking';
  leftSec: number;
  sofar?: CheckResult;
}

export type EngineAnswer =
  | { type: 'overview'; overview: Overview }
  /** Sent before a path is touched, and without one when all is done. */
  | { type: 'touching'; path?: string }
  | { type: 'snapshot'; snapshot: Snapshot }
  /** The last snapshot still holds. */
  | { type: 'unchanged' }
  | CheckProgress
  | { type: 'checked'; result: CheckResult };

export type FromEngine =
  | EngineAnswer
  | { type: 'warning'; message: string }
  | { type: 'refusal'; message: string }
  | { type: 'crash'; description: string };
