// What is known about a job, whatever is on screen, in one group for each part of the analysis.

import type { Signal } from '../conventions/reinforcement.ts';
import type { RankState } from '../model/ranks.ts';
import type { SettingValue } from '../model/sink.ts';
import type { MergedStacks } from '../model/stacks.ts';
import type { Split, Throughput } from '../model/verdict.ts';
import type { FileLog } from '../store/file-log.ts';
import type { Points } from '../store/points.ts';
import type { Restart } from '../store/repeated-steps.ts';
import type { SpanGroup } from '../store/span-group.ts';
import type { LossHistory } from './health/loss-history.ts';
import type { MemoryTrend } from './health/memory.ts';
import type { NonFiniteHistory } from './health/non-finite.ts';
import type { JobOutcome } from './health/outcome.ts';
import type { Job } from './jobs/job.ts';
import type { Metric, MetricData } from './metrics/metric.ts';
import type { RankProfile } from './spans/rank-profiles.ts';
import type { RankSpans } from './spans/rank-spans.ts';
import type { SpanByRank } from './spans/rank-states.ts';
import type { Saves } from './spans/saves.ts';
import type { StepProfile } from './spans/step-profile.ts';
import type { AttemptSpeed } from './speed/attempt-speed.ts';
import type { PauseChange } from './speed/frequent-pauses.ts';
import type { MfuInputs } from './speed/mfu.ts';
import type { StepTimes } from './speed/samples.ts';
import type { SpeedChange } from './speed/slowdown.ts';

/** The part that is cheap enough to work out for every frame. */
export interface JobOutline {
  job: Job;
  metrics: readonly Metric[];
  /** The metric whose steps are the job's. */
  axis?: Metric;
  /** The logs that count epochs where the job counts steps, or the reverse. */
  inOtherUnit: readonly FileLog[];
  /** The spans of the first rank that has any. */
  spans?: RankSpans;
  step?: number;
  stepTimes?: StepTimes;
  wallTimes?: StepTimes;
}

interface ProgressFacts {
  step?: number;
  totalSteps?: number;
  stepUnit?: 'epoch';
  stepsLeft?: number;
  loggingInterval?: number;
  restarts: readonly Restart[];
  outcome?: JobOutcome;
  /** The innermost open span, with its start by this host's clock. */
  openSpan?: { group: SpanGroup; sinceSec: number };
}

export interface SpeedFacts {
  /** The current attempt's speed: `speed` by the best measure of a step, and `wallSpeed` by the wall clock. */
  speed?: AttemptSpeed;
  wallSpeed?: AttemptSpeed;
  speedChange?: SpeedChange;
  pauseChange?: PauseChange;
  /** The wall time to expect of each step still to come, pauses included. */
  secPerStepAhead?: number;
  batchVaries: boolean;
}

/** Where the time goes, in a step, over the job's life and across ranks. */
export interface TimeFacts {
  stepProfile?: StepProfile;
  stepSplit?: Split;
  unaccountedSplit?: Split;
  wallSplit?: Split;
  saves?: Saves;
  /** Groups of ranks that should be alike, or why ranks cannot be compared. */
  rankGroups: RankProfile[][] | string;
  ranks: RankState[];
  rankSpans: SpanByRank[];
  /** Each rank's spans, lowest first. */
  spanTrees: readonly RankSpans[];
  stacks?: MergedStacks;
}

/** A metric that is watched for NaN and infinities. */
export interface WatchedMetric {
  metric: MetricData;
  nonFinite: NonFiniteHistory;
  /** Its points are only numbered in order, because the log does not give their steps. */
  hasCountedSteps: boolean;
}

export interface LossFacts {
  loss?: WatchedMetric & { history: LossHistory };
  /** The other losses, those of evaluation included. */
  otherLosses: WatchedMetric[];
  gradNorm?: WatchedMetric;
  /** The job is reinforcement learning or a GAN, whose loss is not expected to fall. */
  hasMovingTarget: boolean;
  /** The reward, entropy, KL and so on of reinforcement-learning fine-tuning. Empty for any other job. */
  signals: ReadonlyMap<Signal, MetricData>;
}

interface MemoryFacts {
  peakMemoryBytes?: number;
  memoryTrends: MemoryTrend[];
}

/** All that a rule may read. It leaves out the job's runs and files. */
export interface RuleFacts extends ProgressFacts, SpeedFacts, TimeFacts, LossFacts, MemoryFacts {
  metrics: readonly MetricData[];
  /** Holds an MFU only if the job logs one. The verdict estimates it otherwise, which may need the GPUs' readings. */
  throughput: Throughput;
  isBatchGrowing: boolean;
  mfuInputs: MfuInputs;
  /** The tag that step times are read from, if there is one. */
  stepTimeTag?: { label: string; isSmoothed?: boolean };
  /** When the job's spans show its last checkpoint to have been saved. */
  lastSaveSec?: number;
  /** The points of the metric whose steps are the job's. */
  axisPoints?: Points;
}

/** For the engine and for comparisons, which also need the job itself. */
export interface JobFacts extends JobOutline, Omit<RuleFacts, 'metrics'> {
  settings: ReadonlyMap<string, SettingValue>;
  /** By the wall clock, oldest first. */
  attemptSpeeds: AttemptSpeed[];
}
