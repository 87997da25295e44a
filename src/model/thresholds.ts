// What `check` can hold a job to. Each name is a flag, and the name of its result in the JSON.

export const THRESHOLD_NAMES = [
  'max_step_time',
  'min_steps_per_sec',
  'min_samples_per_sec',
  'min_tokens_per_sec',
  'min_tokens_per_sec_per_gpu',
  'min_tflops_per_gpu',
  'min_mfu',
  'max_loss',
  'max_memory',
] as const;

export type ThresholdName = (typeof THRESHOLD_NAMES)[number];

export interface ThresholdResult {
  name: string;
  limit?: number;
  value?: number;
  /** Missing when it could not be measured. */
  isMet?: boolean;
  message: string;
}

export interface Judgement {
  /** Missing when there was too little to judge by. */
  isOk?: boolean;
  thresholds: ThresholdResult[];
  /** Why it could not be judged. */
  reason?: string;
}
