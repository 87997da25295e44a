// Chooses the folder that a job is recorded in.
import { homedir, hostname, tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { orUnknown } from '../../probes/or-unknown.ts';
import { claim } from '../probe/claim.ts';
import { nodeName } from '../probe/node-name.ts';

const RANK_VARIABLES = ['RANK', 'NODE_RANK', 'OMPI_COMM_WORLD_RANK', 'PMI_RANK', 'PMIX_RANK', 'SLURM_PROCID'];
/** How long a job that has not begun to train may keep its folder to itself. A hang at the start must show in the end. */
const START_UP_SEC = 60;
const START_UP_IN_OWN_FOLDER_SEC = 600;

/** Where jobs are recorded without --logdir. */
export function runsFolder(): string {
  const places = [process.env.XDG_STATE_HOME ?? '', join(orUnknown(homedir) ?? '', '.local/state')];
  const state = places.find((place) => isAbsolute(place)) ?? join(tmpdir(), `state-${process.getuid?.()}`);
  return join(state, 'trainwatch', 'runs');
}

/** A launcher that starts one `trainwatch run` for each rank starts one job, so all must come to the same name. */
export function defaultLogdir(): string {
  const { SLURM_JOB_ID, SLURM_STEP_ID, SLURM_STEP_NUM_TASKS, PMIX_NAMESPACE, PMI_RANK, LOCAL_RANK } = process.env;
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '');
  let name = `${time}-${hostname()}-${process.pid}`;
  if (PMIX_NAMESPACE) name = `mpi-${PMIX_NAMESPACE}`;
  else if (Number(SLURM_STEP_NUM_TASKS) > 1) name = `slurm-${SLURM_JOB_ID}.${SLURM_STEP_ID}`;
  else if (PMI_RANK ?? LOCAL_RANK) name = `ranks-${hostname()}-${process.ppid}`;
  return join(runsFolder(), name.replace(/[^\w.-]/g, '_'));
}

/** The folder, or one inside it if another job on this node is being recorded there. Other ranks are no other job. */
export async function unsharedLogdir(logdir: string): Promise<string> {
  const rank = RANK_VARIABLES.map((name) => process.env[name]).find(Boolean) ?? '0';
  return (await claim(`run ${nodeName()} ${rank} ${logdir}`)) ? logdir : join(logdir, `job-${process.pid}`);
}

/** A folder that the command names, as in `--output_dir=out`, is surely the job's own. */
export function startUpSec(logdir: string, command: string[]): number {
  const paths = command.flatMap((word) => word.split(/[\s=]/)).filter(Boolean);
  return paths.some((path) => `${logdir}/`.startsWith(`${resolve(path)}/`)) ? START_UP_IN_OWN_FOLDER_SEC : START_UP_SEC;
}
