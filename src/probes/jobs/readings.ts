// What /proc says of one process, beyond the process table. Whatever cannot be read is missing.
import { RANK_VARIABLES } from '../../model/rank-variables.ts';
import { procFile, variablesIn } from '../process-table.ts';

/** An environment holds secrets, so nothing else is kept. */
const KEPT_VARIABLES = [
  ...RANK_VARIABLES,
  'LOCAL_RANK',
  'MASTER_ADDR',
  'MASTER_PORT',
  'SLURM_JOB_ID',
  'SLURM_STEP_ID',
  'TORCHELASTIC_ERROR_FILE',
  'TRAINWATCH_LOGDIR',
  'TENSORBOARD_LOG_DIR',
  'MLFLOW_TRACKING_URI',
  'WANDB_DIR',
  'TMUX',
  'TMUX_PANE',
] as const;

export type Variables = Partial<Record<(typeof KEPT_VARIABLES)[number], string>>;

/** A process that computes on a GPU maps one of the two devices. A monitor such as nvidia-smi maps neither library. */
const TRAINING_MAPPING =
  /\/(?:libtorch|libtensorflow|_pywrap_tensorflow|jaxlib\/|libpaddle|libmxnet|libxgboost|lib_lightgbm|dev\/nvidia-uvm|dev\/kfd)/;

export function variablesOf(pid: number): Variables {
  const variables = variablesIn(procFile(pid, 'environ'), KEPT_VARIABLES);
  // A tracking server's URI can hold a password, and names no folder.
  if (/^(?!file:|sqlite:)[\w+]+:/.test(variables.MLFLOW_TRACKING_URI ?? '')) variables.MLFLOW_TRACKING_URI = undefined;
  return variables;
}

export const hasTrainingLibrary = (pid: number): boolean => TRAINING_MAPPING.test(procFile(pid, 'maps'));

/** Changes when the process loads a library or becomes another program, and is far cheaper to read than its maps. */
export const addressPagesOf = (pid: number): number => Number(procFile(pid, 'statm').split(' ')[0]);

/** `ownPid` is its id inside its own container, which is the one that it writes into its logs' names. */
export function statusOf(pid: number): { ownPid: number; privateBytes?: number; sharedBytes: number } {
  const status = procFile(pid, 'status');
  const bytesOf = (name: string): number | undefined => {
    // `RssAnon:	  181204 kB`
    const digits = new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1];
    return digits === undefined ? undefined : 1024 * Number(digits);
  };
  return {
    // `NSpid:	48211	7`
    ownPid: Number(/^NSpid:.*\s(\d+)$/m.exec(status)?.[1] ?? pid),
    privateBytes: bytesOf('RssAnon'),
    sharedBytes: (bytesOf('RssFile') ?? 0) + (bytesOf('RssShmem') ?? 0),
  };
}
