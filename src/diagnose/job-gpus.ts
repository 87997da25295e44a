// Which GPUs can be evidence about a job, and how a finding names them.

import type { Liveness } from '../analysis/health/state.ts';
import type { Environment } from '../model/environment.ts';
import type { JobGpu, JobNode } from '../model/hardware.ts';
import { isAlive } from '../model/verdict.ts';
import { formatCount } from '../wording/quantities.ts';

export interface PlacedGpu extends JobGpu {
  node: JobNode;
}

export const placedGpus = (nodes: JobNode[]): PlacedGpu[] =>
  nodes.flatMap((node) => node.gpus.map((gpu) => ({ ...gpu, node })));

/** The GPUs on the job's nodes that are not known to be another job's, or the reason why there are none. */
export function gpusInUse(liveness: Liveness, { nodes }: Environment): PlacedGpu[] | string {
  if (!isAlive(liveness.state)) return 'the job is not running';
  const gpus = placedGpus(nodes.filter(({ isJobs, state }) => isJobs && state === 'live'));
  const possible = gpus.filter(({ isJobs }) => isJobs !== false);
  return possible.length > 0 ? possible : "it takes readings of the job's GPUs: on its node, or from trainwatch probe";
}

/** `GPU 0 is`, or `GPU 0 on n1 and 3 more are`. */
export function gpusAre(gpus: PlacedGpu[]): string {
  const [{ index, node }, others] = [gpus[0]!, gpus.length - 1];
  const name = `GPU ${index}${node.isLocal ? '' : ` on ${node.name}`}`;
  return others > 0 ? `${name} and ${formatCount(others)} more are` : `${name} is`;
}
