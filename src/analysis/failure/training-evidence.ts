// Tells a training's error from an install's or a test's, for a log that holds no metrics.

import { posix } from 'node:path';
import { signatureOf } from '../../conventions/failures.ts';
import type { FileLog } from '../../store/file-log.ts';

const TRAINING_LIBRARY =
  /[\\/](?:torch|tensorflow|keras|jax|flax|transformers|accelerate|deepspeed|(?:pytorch_)?lightning|megatron\w*)[\\/]/;
const TRAINING_NAME = /^train|[._-]train|pretrain|finetun|^slurm-|^nohup\.|^(?:std(?:out|err)|output)\b|\.err$/i;
const OTHER_NAME = /install|setup|build|eval|test|infer|predict|serv|download|preprocess|tensorboard|jupyter/i;
const OTHER_PROGRAM = /-packages[\\/](?:pip|setuptools|_pytest|conda|uvicorn)[\\/]|(?:^|[\\/])setup\.py$/;

/** `likely` means that only its frames point to a training library, as an evaluation script's would too. */
export function trainingEvidenceIn({ origin, knownFacts }: FileLog): 'sure' | 'likely' | 'none' | 'other program' {
  const incidents = knownFacts.outcome?.incidents ?? [];
  const files = incidents.flatMap(({ frames = [] }) => frames.map(({ file }) => file));
  const isNamedForTraining = [origin.path, ...files].some((path) => TRAINING_NAME.test(posix.basename(path)));
  if (files.some((file) => OTHER_PROGRAM.test(file))) return 'other program';
  if (!isNamedForTraining && OTHER_NAME.test(posix.basename(origin.path))) return 'other program';
  if (
    isNamedForTraining ||
    incidents.some(
      ({ kind, rank, text }) =>
        kind !== 'exception' || rank !== undefined || signatureOf(text).cause === 'gpu_out_of_memory',
    )
  )
    return 'sure';
  return files.some((file) => TRAINING_LIBRARY.test(file)) ? 'likely' : 'none';
}

export const isTrainingFailure = (file: FileLog): boolean => ['sure', 'likely'].includes(trainingEvidenceIn(file));
