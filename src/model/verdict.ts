// The answer to "how is it going", which serves the screen and scripts alike. What is unknown is missing.
import type { FailureCause, Frame } from './incident.ts';
import type { MetricStats } from './stats.ts';

export const JOB_STATES = ['waiting', 'running', 'stalled', 'finished', 'failed', 'idle'] as const;

export type JobState = (typeof JOB_STATES)[number];

/** It has begun to log, and has not ended. */
export const isUnderWay = (state: JobState | undefined): boolean => state === 'running' || state === 'stalled';

export const isAlive = (state: JobState): boolean => isUnderWay(state) || state === 'waiting';

export const isHalted = (state: JobState | undefined): state is 'stalled' | 'failed' =>
  state === 'stalled' || state === 'failed';

export type Severity = 'info' | 'warning' | 'critical';

export type FindingCode =
  | 'non_finite'
  | 'loss_spike'
  | 'diverging'
  | 'not_learning'
  | 'overfitting'
  | 'reward_collapse'
  | 'resume_jump'
  | 'restart_loop'
  | 'host_memory'
  | 'slowdown'
  | 'stalled'
  | 'crashed'
  | 'ended'
  | 'memory_growth'
  | 'input_bound'
  | 'unaccounted_time'
  | 'gc_pauses'
  | 'checkpoint_overhead'
  | 'straggler'
  | 'time_limit'
  | 'disk_full'
  | 'gpu_idle'
  | 'gpu_throttled'
  | 'gpu_memory_full'
  | 'gpu_lost';

/** Their step is only where the judged steps begin. */
export const WITHOUT_ONSET: readonly FindingCode[] = ['straggler', 'input_bound'];

export interface Finding {
  code: FindingCode;
  severity: Severity;
  /** The first step at which it shows. */
  step?: number;
  /** The culprit's, never a victim's. */
  rank?: number;
  host?: string;
  cause?: FailureCause;
  /** The innermost frame of the user's own code. */
  location?: Frame;
  /** Where in the logs it says so. */
  loggedAt?: { file: string; line?: number };
  /** Lines that say more, such as a traceback. */
  details?: string[];
  /** What is wrong, with its evidence. */
  evidence: string;
  action: string;
  /** The label of the metric that shows it. */
  metric?: string;
}

/** A finding that is news, with its job. */
export interface Alert extends Finding {
  job?: string;
  state: JobState;
  isOnScreen: boolean;
}

/** A rule that lacks its data. */
export interface Abstention {
  code: FindingCode;
  reason: string;
}

export type StepTimeOrigin = 'logged' | 'spans' | 'totals' | 'wall';

export interface Speed {
  /** Until it is, the figures are provisional. */
  isSteady: boolean;
  steadyFromStep?: number;
  /** Set if the speed has changed since `steadyFromStep`. The figures are of the steps from this one on. */
  changedAtStep?: number;
  /** In the current attempt. */
  steadySteps: number;
  stepTimeSec: MetricStats;
  /** Above 1, each figure behind `stepTimeSec` is a mean over this many steps, which hides single slow ones. */
  stepsPerSample: number;
  /** Set when every logged interval holds a validation pass that the log gives no way to take out. */
  includesValidation: boolean;
  origin: StepTimeOrigin;
}

export interface Rate {
  job?: number;
  perGpu?: number;
}

export type Precision = 'fp8' | 'bf16' | 'fp16' | 'tf32' | 'fp32';

/** What an MFU rests on. `logged_mfu` is the job's own figure, whose peak is unknown. */
export interface MfuBasis {
  formula: 'logged_mfu' | 'logged_flops' | 'flops_per_token' | '6N' | '6N+12LHT';
  flopsPerToken?: number;
  peakTflops?: number;
  /** These two are missing where a flag gave the peak. */
  gpu?: string;
  precision?: Precision;
}

export interface Throughput {
  samplesPerSec: Rate;
  tokensPerSec: Rate;
  tflopsPerGpu?: number;
  /** From 0 to 1. */
  mfu?: number;
  mfuBasis?: MfuBasis;
  whyNoMfu?: string;
}

/** Shares that add up to 1, by name. */
export type Split = Record<string, number>;

export interface Verdict {
  state: JobState;
  /** Running, but silent for longer than its pace alone explains. */
  isQuiet: boolean;
  /** Where a running job stands still, by its recorded stacks. */
  quietAt?: Frame;
  step?: number;
  totalSteps?: number;
  /** Set when the log counts only epochs. Every step here is then an epoch. */
  stepUnit?: 'epoch';
  etaSec?: number;
  /** The speed has not settled, or the batch is still growing. */
  isEtaProvisional?: boolean;
  dataAgeSec?: number;
  restarts: number;
  speed?: Speed;
  throughput: Throughput;
  loss?: number;
  peakMemoryBytes?: number;
  /** When the last checkpoint was saved. */
  checkpointSec?: number;
  /** Of a step, by standard span, and `unaccounted`. */
  stepSplit?: Split;
  /** The step's `unaccounted` share, by the part that it follows: `after_model_forward`, or `start_of_step`. */
  unaccountedSplit?: Split;
  /** Of the time since the job began. */
  wallSplit?: Split;
  /** The gravest first. */
  findings: Finding[];
  abstentions: Abstention[];
}
