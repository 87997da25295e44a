// What /proc says of the processes on a GPU.
import { readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { GpuProcess, GpuSample } from '../model/hardware.ts';
import { firstWholeNumber, RANK_VARIABLES } from '../model/rank-variables.ts';
import { orUnknown } from './or-unknown.ts';
import { variablesIn } from './process-table.ts';

/**
 * The host's PID namespace always has this id. The driver reports host pids, which are wrong in any other namespace.
 */
const HOST_PID_NAMESPACE = 'pid:[4026531836]';

type Details = Omit<GpuProcess, 'pid' | 'memoryBytes'>;

export class ProcessDetails {
  private known = new Map<number, Details>();
  private readonly isInContainer = orUnknown(() => readlinkSync('/proc/self/ns/pid')) !== HOST_PID_NAMESPACE;

  async addTo(gpus: GpuSample[]): Promise<void> {
    const before = this.known;
    this.known = new Map();
    for (const process of this.isInContainer ? [] : gpus.flatMap((gpu) => gpu.processes ?? [])) {
      const details = this.known.get(process.pid) ?? before.get(process.pid) ?? (await detailsOf(process.pid));
      this.known.set(process.pid, details);
      Object.assign(process, details);
    }
  }
}

async function detailsOf(pid: number): Promise<Details> {
  // Another user's environment is closed to us, and a process may have gone.
  const read = (name: string): Promise<string> => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
  const [, name, parentPid] = /^\d+ \((.*)\) \S (\d+)/s.exec(await read('stat')) ?? [];
  if (name === undefined) return {};
  const variables = variablesIn(await read('environ'), [...RANK_VARIABLES, 'SLURM_JOB_ID']);
  return {
    name,
    parentPid: Number(parentPid),
    rank: firstWholeNumber(variables, RANK_VARIABLES),
    slurmJob: variables.SLURM_JOB_ID,
  };
}
