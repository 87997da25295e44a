// Lays what the user gave over what the logs say, and works out the fields that follow from others.
import { CONFIG_FIELDS, CONFIG_NAMES, type Config, type ConfigName } from '../../conventions/cloudai.ts';
import { ConfigError } from './given-config.ts';

export type Warn = (message: string) => void;

const WORLD: ConfigName[] = ['world_size', 'num_nodes', 'gpus_per_node'];
const MODEL_SPLITS = ['tensor_parallel_size', 'pipeline_parallel_size', 'context_parallel_size'] as const;

/** Has every field, in the report's order. */
export function completeConfig(logged: Config, given: Config, warn: Warn): Config {
  const defaults: Config = Object.fromEntries(CONFIG_NAMES.map((name) => [name, CONFIG_FIELDS[name].byDefault]));
  const config = { ...defaults, ...logged, ...given };
  const isGiven = (...names: ConfigName[]): boolean => names.some((name) => name in given);

  if (!isGiven('world_size') && config.num_nodes && config.gpus_per_node) {
    const gpus = config.num_nodes * config.gpus_per_node;
    if (logged.world_size && logged.world_size !== gpus)
      warn(`world_size is ${gpus} by num_nodes and gpus_per_node, but the logs say ${logged.world_size}`);
    config.world_size = gpus;
  }
  if (!isGiven('data_parallel_size')) {
    config.data_parallel_size = isGiven(...WORLD, ...MODEL_SPLITS)
      ? dataParallelSize(config, refuse, warn)
      : (logged.data_parallel_size ?? dataParallelSize(config, warn));
  }
  if (!isGiven('clique_size')) config.clique_size = cliqueSize(config.env_vars?.CLIQUE_SIZE);
  // Megatron-LM has no recipe to name the model after.
  if (!isGiven('model_name') && config.test_template_name === 'MegatronRun')
    config.model_name = config.test_name ?? config.model_name;
  if (!isGiven('fp8_recipe') && config.fp8 === undefined) config.fp8_recipe = undefined;
  const { profiling_start_step: start = 0, profiling_stop_step: stop = Infinity } = config;
  if (start > stop) refuse(`profiling_start_step ${start} is after profiling_stop_step ${stop}`);
  return config;
}

function refuse(message: string): never {
  throw new ConfigError(message);
}

function dataParallelSize(config: Config, onRemainder: Warn, onNoTensorSize?: Warn): number | undefined {
  const { world_size: gpus, tensor_parallel_size: tensorSize } = config;
  if (!gpus) return undefined;
  if (!tensorSize) {
    onNoTensorSize?.('data_parallel_size is null until tensor_parallel_size is set too');
    return undefined;
  }
  const splits = MODEL_SPLITS.map((name) => config[name] || 1);
  const size = gpus / splits.reduce((product, split) => product * split);
  if (Number.isInteger(size)) return size;
  onRemainder(`world_size ${gpus} is no multiple of the tensor, pipeline and context sizes, ${splits.join(' x ')}`);
  return undefined;
}

function cliqueSize(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return /^\d{1,15}$/.test(text) ? Number(text) : refuse(`env_vars.CLIQUE_SIZE must be a whole number, not "${text}"`);
}
