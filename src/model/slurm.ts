import { formatAge } from './quantities.ts';

/** `queued` covers all that is neither running nor over: pending, requeued, suspended or being cleaned up. */
export type SlurmPhase = 'queued' | 'running' | 'completed' | 'failed';

export interface SlurmJob {
  /** As squeue prints it: `123`, or `123_4` for a task of an array. */
  id: string;
  phase: SlurmPhase;
  /** Slurm's own word, such as TIMEOUT. */
  state: string;
  /** Why it waits, or how it failed. */
  reason?: string;
  /** As Slurm lists them: `n[1-4]`. */
  nodeList?: string;
  startSec?: number;
  /** When its time limit will end it. */
  limitSec?: number;
  /** Its output, and its errors where they go elsewhere. */
  outputs: string[];
  /** How many other tasks its array has in the queue. */
  otherTasks: number;
}

export interface SlurmAnswer {
  /** The last that is known, even if asking has failed since. */
  job?: SlurmJob;
  failure?: string;
}

/** In order of importance. */
export function slurmWords(
  { id, phase, state, reason, nodeList, limitSec, otherTasks }: SlurmJob,
  nowSec: number,
): string[] {
  const word = state.toLowerCase().replaceAll('_', ' ');
  const standing = phase === 'failed' && state !== 'FAILED' ? reason : reason ? `${word} (${reason})` : word;
  return [
    `job ${id}: ${standing}`,
    limitSec !== undefined && `time limit in ${formatAge(limitSec - nowSec)}`,
    nodeList !== undefined && phase !== 'queued' && `on ${nodeList}`,
    otherTasks > 0 && `--job ${id.split('_')[0]}_N picks another task`,
  ].filter((words) => typeof words === 'string');
}
