// This user's running Slurm jobs, for a login node.
import type { QueuedJob } from '../../model/running-job.ts';
import { runSlurm } from './command.ts';

/** Empty without Slurm, or while it does not answer. */
export async function runningSlurmJobs(): Promise<QueuedJob[]> {
  const args = ['--noheader', '--user', String(process.getuid?.()), '--states', 'RUNNING', '--format', '%i|%T|%M|%j'];
  const text = await runSlurm('squeue', args).catch(() => '');
  // `4711_3|RUNNING|1:02:03|llama`
  return [...text.matchAll(/^(\d+(?:[_+]\d+)?)\|(\w+)\|([^|]*)\|(.*)$/gm)].map(([, id, state, elapsed, name]) => ({
    id: id!,
    state: state!.toLowerCase(),
    elapsed: elapsed!,
    name: name!,
  }));
}
