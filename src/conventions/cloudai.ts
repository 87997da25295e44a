// NVIDIA CloudAI's training report, schema 1.0: its fields, and where each framework keeps them.
import { SETTING_NAMES } from './settings.ts';

export const REQUIRED_FIELDS = ['step_time_sec', 'loss', 'memory_reserved_bytes', 'memory_allocated_bytes'] as const;
export const STEP_FIELDS = [...REQUIRED_FIELDS, 'tflops_per_gpu'] as const;
export type StepField = (typeof STEP_FIELDS)[number];

type Section = 'batch' | 'sequence' | 'parallelism' | 'model' | 'world';

export interface Framework {
  name: string;
  /** CloudAI's `test_template_name`. */
  template: string;
  tags: Record<StepField, string>;
  /** Bytes in one unit of its memory tags. */
  unitBytes: number;
  /** How to make it log the tags that are off by default. */
  switches?: string;
  /** Without one, its settings are in the logs themselves. */
  configFile?: string;
  prefixes: Partial<Record<Section, string>>;
  /** Where it differs from a field's usual key. */
  keys?: Partial<Record<ConfigName, string>>;
  /** The settings that say a profiler ran, and over which steps. */
  profiler?: { switches: string[]; start: string; stop: string };
}

/** A job whose tags fit two of them equally is taken for the first. */
export const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'NeMo',
    template: 'NeMoRun',
    tags: {
      step_time_sec: 'train_step_timing in s',
      loss: 'reduced_train_loss',
      memory_reserved_bytes: 'max_memory_reserved',
      memory_allocated_bytes: 'max_memory_allocated',
      tflops_per_gpu: 'TFLOPS_per_GPU',
    },
    unitBytes: 1,
    configFile: 'nemo_config.json',
    prefixes: { batch: 'data.', sequence: 'data.', parallelism: 'parallelism.', model: 'model.' },
  },
  {
    name: 'Megatron-LM',
    template: 'MegatronRun',
    tags: {
      step_time_sec: 'iteration-time',
      loss: 'lm loss',
      memory_reserved_bytes: 'mem-reserved-bytes',
      memory_allocated_bytes: 'mem-allocated-bytes',
      tflops_per_gpu: 'throughput',
    },
    unitBytes: 1,
    switches: '--tensorboard-dir, --log-timers-to-tensorboard and --log-memory-to-tensorboard',
    prefixes: { batch: '', sequence: '', parallelism: '', model: '', world: '' },
    keys: { num_experts: 'num_experts' },
    profiler: { switches: ['profile'], start: 'profile_step_start', stop: 'profile_step_end' },
  },
  {
    name: 'Megatron-Bridge',
    template: 'MegatronBridge',
    tags: {
      step_time_sec: 'iteration-time',
      loss: 'lm loss',
      memory_reserved_bytes: 'memory/mem-reserved-gigabytes',
      memory_allocated_bytes: 'memory/mem-allocated-gigabytes',
      tflops_per_gpu: 'throughput/tflops/device',
    },
    unitBytes: 1e9,
    switches: 'logger.tensorboard_dir, logger.log_timers_to_tensorboard and logger.log_memory_to_tensorboard',
    configFile: 'ConfigContainer.yaml',
    prefixes: { batch: 'train.', sequence: 'model.', parallelism: 'model.', model: 'model.' },
    profiler: {
      switches: ['profiling.use_nsys_profiler', 'profiling.use_pytorch_profiler'],
      start: 'profiling.profile_step_start',
      stop: 'profiling.profile_step_end',
    },
  },
];

/** A `size` is a whole number that other frameworks write as 0 or -1 when it is not set. */
export type FieldType = 'text' | 'size' | 'step' | 'flag' | 'list' | 'variables';

interface ConfigField {
  type: FieldType;
  byDefault?: string | number | boolean;
  /** Only a field with a section is read from a framework's settings. */
  section?: Section;
  /** The three frameworks' key, if it is not the field's name. */
  key?: string;
  /** What other jobs call it, best first. */
  aliases?: string;
}

// biome-ignore format: one row per field, in the report's order
const FIELDS = {
  test_id: { type: 'text' },
  test_name: { type: 'text' },
  description: { type: 'text' },
  test_scenario_name: { type: 'text' },
  test_template_name: { type: 'text' },
  system_path: { type: 'text' },
  tests_dir_path: { type: 'text' },
  test_scenario_path: { type: 'text' },
  container_image: { type: 'text', byDefault: '' },
  cloudai_execution_node: { type: 'text' },
  env_vars: { type: 'variables' },
  world_size: { type: 'size', section: 'world', aliases: SETTING_NAMES.worldSize },
  num_nodes: { type: 'size', section: 'world', aliases: 'nnodes' },
  gpus_per_node: { type: 'size', section: 'world' },
  nodes: { type: 'list' },
  clique_size: { type: 'size' },
  fp8: { type: 'text', section: 'model' },
  fp8_recipe: { type: 'text', section: 'model' },
  micro_batch_size: { type: 'size', section: 'batch', aliases: 'per_device_train_batch_size train_micro_batch_size_per_gpu local_batch_size' },
  global_batch_size: { type: 'size', section: 'batch', aliases: SETTING_NAMES.globalBatchSize },
  seq_length: { type: 'size', section: 'sequence', aliases: SETTING_NAMES.sequenceLength },
  tensor_parallel_size: { type: 'size', section: 'parallelism', key: 'tensor_model_parallel_size', aliases: 'tensor_parallel_degree tp_size' },
  pipeline_parallel_size: { type: 'size', section: 'parallelism', key: 'pipeline_model_parallel_size', aliases: 'pipeline_parallel_degree pp_size' },
  context_parallel_size: { type: 'size', section: 'parallelism', aliases: 'context_parallel_degree cp_size' },
  virtual_pipeline_parallel_size: { type: 'size', section: 'parallelism', key: 'virtual_pipeline_model_parallel_size' },
  sequence_parallel: { type: 'flag', section: 'parallelism' },
  expert_parallel_size: { type: 'size', section: 'parallelism', key: 'expert_model_parallel_size', aliases: 'expert_parallel_degree ep_size' },
  expert_tensor_parallel_size: { type: 'size', section: 'parallelism', aliases: 'expert_tensor_parallel_degree' },
  data_parallel_size: { type: 'size', section: 'world', aliases: 'dp_size' },
  num_layers: { type: 'size', section: 'model', aliases: SETTING_NAMES.layers },
  hidden_size: { type: 'size', section: 'model', aliases: SETTING_NAMES.hiddenSize },
  num_attention_heads: { type: 'size', section: 'model', aliases: 'n_head n_heads num_heads' },
  num_query_groups: { type: 'size', section: 'model', aliases: 'num_key_value_heads n_kv_heads' },
  ffn_hidden_size: { type: 'size', section: 'model', aliases: 'intermediate_size n_inner d_ff' },
  kv_channels: { type: 'size', section: 'model', aliases: 'head_dim d_kv' },
  normalization: { type: 'text', section: 'model' },
  position_embedding_type: { type: 'text', section: 'model' },
  model_name: { type: 'text', byDefault: '', aliases: 'model_name model_name_or_path _name_or_path' },
  num_experts: { type: 'size', section: 'model', key: 'num_moe_experts', aliases: 'num_local_experts n_routed_experts' },
  moe_router_topk: { type: 'size', section: 'model', aliases: 'num_experts_per_tok' },
  moe_ffn_hidden_size: { type: 'size', section: 'model', aliases: 'moe_intermediate_size' },
  moe_grouped_gemm: { type: 'flag', section: 'model' },
  profiling_enabled: { type: 'flag', byDefault: false },
  profiling_start_step: { type: 'step' },
  profiling_stop_step: { type: 'step' },
  exclude_start_steps: { type: 'step', byDefault: 5 },
  exclude_post_profiling_steps: { type: 'step', byDefault: 2 },
} as const satisfies Record<string, ConfigField>;

export type ConfigName = keyof typeof FIELDS;
export const CONFIG_FIELDS: Readonly<Record<ConfigName, ConfigField>> = FIELDS;
export const CONFIG_NAMES = Object.keys(FIELDS) as ConfigName[];

interface ValueOfType {
  text: string;
  size: number;
  step: number;
  flag: boolean;
  list: string[];
  variables: Record<string, string>;
}

export type ConfigValue = ValueOfType[FieldType];
/** A key that is there and undefined says that the field has no value, and overrides one that has. */
export type Config = { [Name in ConfigName]?: ValueOfType[(typeof FIELDS)[Name]['type']] };

/** Where other jobs keep their own settings. The Hugging Face Trainer logs its model's under `model_config`. */
export const OTHER_PREFIXES = [
  ...['', 'model.', 'model.config.', 'model_config.', 'parallelism.', 'trainer.', 'train.', 'training.'],
  ...['args.', 'config.', 'cfg.', 'data.', 'dataset.'],
];

/** Matched against a memory tag's spelled-out words. torchtitan calls allocated memory "active". */
export const MEMORY_WORDS = {
  memory_reserved_bytes: /\breserved\b/,
  memory_allocated_bytes: /\b(alloc|allocated|active)\b(?! (retires|retries))/,
  peak: /\b(max|peak)\b/,
  notOfTheGpu: /\b(host|cpu|rss|ram)\b/,
} as const;
