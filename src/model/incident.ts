// What a log says went wrong. Readers report incidents, and `analysis` sorts them into a cause and its fallout.

const FAILURE_CAUSES = [
  'gpu_out_of_memory',
  'host_out_of_memory',
  'shared_memory',
  'disk_full',
  'hardware',
  'collective_timeout',
  'time_limit',
  'preempted',
  'cancelled',
  'signal',
  'exception',
] as const;
export type FailureCause = (typeof FAILURE_CAUSES)[number];

export interface Frame {
  file: string;
  line: number;
  function: string;
}

/** One exception of a chain. */
export interface Raised {
  text: string;
  /** Innermost first. */
  frames: Frame[];
}

export interface Incident {
  /**
   * `exception`: a traceback. `message`: a line with a known wording, such as Slurm's or NCCL's.
   * `exit`: a launcher, a shell or a recorder says how a process ended. `hint`: not fatal, but it may explain what is.
   */
  kind: 'exception' | 'message' | 'exit' | 'hint';
  text: string;
  /** Innermost first. */
  frames?: Frame[];
  /** The exceptions that led to this one, the first first. */
  earlier?: Raised[];
  /** The lines after `text`, where some libraries say what is really wrong. */
  details?: string[];
  rank?: number;
  /** Within its node. It is the rank only in a job of one node. */
  localRank?: number;
  /** The one task that srun speaks of. It is a rank only if no launcher runs in it. */
  task?: number;
  host?: string;
  pid?: number;
  wallSec?: number;
  step?: number;
  /** Of the log, from 1. */
  line?: number;
  /** The launcher saw this process fail before the others. */
  isFirstSeen?: boolean;
  /** The job may have outlived it: it may have been caught and printed, or be another program's or attempt's. */
  mayBeCaught?: boolean;
  /** The last that the job had said was that it was saving. */
  isWhileSaving?: boolean;
}

/** Incidents that a console log went on after. */
export interface EarlierDeath {
  incidents: Incident[];
  /** The log shows that the job was started again. Otherwise it may only have outlived an error. */
  isSure: boolean;
  /** There were too many to keep. */
  isPartial?: boolean;
}
