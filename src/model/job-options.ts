/** The roles that a user can hand to a tag of their choice. */
export const ASSIGNABLE_ROLES = [
  'loss',
  'grad_norm',
  'step_time',
  'data_time',
  'samples_per_sec',
  'tokens_per_sec',
  'tflops',
  'memory',
] as const;

export type AssignableRole = (typeof ASSIGNABLE_ROLES)[number];

/** What the user knows about a job. Each wins over what the logs say. */
export interface JobOptions {
  warmupSteps?: number;
  totalSteps?: number;
  /** Samples in one step of the whole job. */
  batchSize?: number;
  sequenceLength?: number;
  gpus?: number;
  flopsPerToken?: number;
  /** Of one GPU. */
  peakTflops?: number;
  tags?: Partial<Record<AssignableRole, string>>;
  /** For any job: the first of each list that a job logs takes the role, unless `tags` gives it away. */
  usualTags?: Partial<Record<AssignableRole, string[]>>;
}
