// What a process is to a job, going by its command line.
import { basename } from 'node:path';
import { isLauncher, programOf } from '../programs.ts';

/** `own` is trainwatch itself. A `tool` loads a training library or uses a GPU without training. */
export type Role = 'launcher' | 'own' | 'tool' | 'other';

const TOOL =
  /^(?:tensorboard.*|mlflow|nvidia-.*|nv-hostengine|nvitop|nvtop|gpustat|dcgm.*|rocm-smi|amd-smi|py-spy|pylsp|jedi.*|Xorg|Xwayland|gnome-shell)$/;
const OWN_PROGRAM = /^trainwatch(?:\.js)?$/;
/** Our child processes: `node /opt/trainwatch/dist/probe.js`. */
const OWN_CHILD = /\/dist\/(?:engine|probe|recorder-writer)\.js$/;
const HELPER = /multiprocessing|compile_worker|joblib\.externals|torch_shm_manager/;

export function roleOf(words: string[]): Role {
  const program = programOf(words);
  if (OWN_PROGRAM.test(program))
    return words[words.findIndex((word) => basename(word) === program) + 1] === 'run' ? 'launcher' : 'own';
  if (words.some((word) => OWN_CHILD.test(word))) return 'own';
  // Ray's trials are jobs of their own.
  if (isLauncher(program) && program !== 'raylet') return 'launcher';
  return TOOL.test(program) ? 'tool' : 'other';
}

/** A worker that a library started for its parent: `python -c "from multiprocessing.spawn import spawn_main; ..."`. */
export const isHelper = (words: string[]): boolean => HELPER.test(words.join(' '));
