// The names that frameworks give to the few settings we act on.
import type { SettingValue } from '../model/sink.ts';
import { spellOut } from './words.ts';

export type SettingsMap = ReadonlyMap<string, SettingValue>;

/** Best first. */
export const SETTING_NAMES = {
  totalSteps:
    'total_steps max_steps train_iters train_iterations_target max_train_steps num_train_steps num_training_steps ' +
    'total_train_steps train_steps training.steps max_iters max_iterations total_iters total_timesteps',
  epochs: 'num_train_epochs epochs max_epochs num_epochs n_epochs',
  globalBatchSize: 'global_batch_size total_batch_size effective_batch_size total_train_batch_size',
  deviceBatchSize: 'per_device_train_batch_size per_gpu_batch_size batch_size_per_gpu local_batch_size',
  /** The whole job's batch if it has one process. With several, it may be the job's or one process's. */
  batchSize: 'batch_size',
  accumulation: 'gradient_accumulation_steps accumulate_grad_batches grad_accum_steps grad_accum accumulation_steps',
  // Not `max_length`, which is a cap and not the length.
  sequenceLength: 'seq_length seq_len sequence_length block_size context_length',
  tokensPerStep: 'tokens_per_step',
  flopsPerSample: 'flops_per_sample',
  parameters:
    'num_parameters num_params n_params n_parameters total_params total_parameters parameter_count param_count ' +
    'model/num_parameters model/params/total',
  trainedParameters:
    'trainable_params trainable_parameters num_trainable_params n_trainable_params model/params/trainable',
  layers: 'num_hidden_layers num_layers n_layers n_layer',
  hiddenSize: 'hidden_size n_embd d_model',
  worldSize: 'world_size num_gpus n_gpus',
  pipelineSize: 'pipeline_model_parallel_size pipeline_parallel_size pipeline_parallel_degree pp_size pp',
} as const;

export type KnownSetting = keyof typeof SETTING_NAMES;

/** Where a training's own settings are kept. `scheduler.max_steps` or `env.max_steps` would be something else. */
const SECTIONS = [
  '',
  'trainer.',
  'train.',
  'training.',
  'args.',
  'config.',
  'data.',
  'model.',
  'dataset.',
  'parallelism.',
];

/** Frameworks write -1 or 0 for "not set". */
export function positiveSetting(settings: ReadonlyMap<string, SettingValue>, which: KnownSetting): number | undefined {
  if (settings.size === 0) return undefined;
  for (const name of SETTING_NAMES[which].split(' ')) {
    for (const section of SECTIONS) {
      const value = settings.get(section + name);
      const number = typeof value === 'string' ? Number(value) : value;
      if (typeof number === 'number' && number > 0 && Number.isFinite(number)) return number;
    }
  }
  return undefined;
}

export function pipelineStage(settings: ReadonlyMap<string, SettingValue>): SettingValue | undefined {
  return settings.get('pipeline_stage') ?? settings.get('pp_rank') ?? settings.get('pipeline_model_parallel_rank');
}

const DIFFERS_BETWEEN_ATTEMPTS =
  /\b(resume\w*|restore|restart|ckpt|checkpoint|load|dirs?|logdir|path|folder|output|name|id|job|slurm|host\w*|node\w*|master|port|addr|url|pid|rank|time|timestamp|date|start\w*|iteration|consumed|version|wandb|epochs|max steps|total steps|train iters)\b/;

/** Whether a setting may change when a job is resumed. Any other that changes makes it a different job. */
export const variesWithAttempt = (name: string): boolean =>
  DIFFERS_BETWEEN_ATTEMPTS.test(spellOut(name).replace('lora rank', ''));
