// What is known about a job, whatever is on screen. Rules and reports read this and nothing else.

import type { RankState } from '../model/ranks.ts';
import type { SettingValue } from '../model/sink.ts';
import type { Split, Throughput } from '../model/verdict.ts';
import type { Restart } from '../store/repeated-steps.ts';
import type { SpanGroup } from '../store/span-group.ts';
import type { LossHistory } from './health/loss-history.ts';
import type { MemoryTrend } from './health/memory.ts';
import type { NonFiniteHistory } from './health/non-finite.ts';
import type { Ending } from './health/outcome.ts';
import type { Job } from './jobs/job.ts';
import type { Metric } from './metrics/metric.ts';
import type { RankProfile } from './spans/rank-profiles.ts';
import type { RankSpans } from './spans/rank-spans.ts';
import type { SpanByRank } from './spans/rank-states.ts';
import type { Saves } from './spans/saves.ts';
import type { StepProfile } from './spans/step-profile.ts';
import type { Pace } from './speed/pace.ts';
import type { PaceChange } from './speed/slowdown.ts';
import type { StepTimes } from './speed/step-times.ts';

/** The part that is cheap enough to work out for every frame. */
export interface JobOutline {
  job: Job;
  metrics: readonly Metric[];
  /** The metric whose steps are the job's. */
  axis?: Metric;
  /** Of the first rank that has any. */
  spans?: RankSpans;
  step?: number;
  stepTimes?: StepTimes;
  wallTimes?: StepTimes;
}

export interface Watched {
  metric: Metric;
  nonFinite: NonFiniteHistory;
}

export interface JobFacts extends JobOutline {
  settings: ReadonlyMap<string, SettingValue>;
  restarts: readonly Restart[];
  loggingInterval?: number;
  totalSteps?: number;
  stepsLeft?: number;
  ending?: Ending;
  /** The innermost open span, with its start by this host's clock. */
  openSpan?: { group: SpanGroup; sinceSec: number };

  /** Of the current attempt, from the best measure of a step and from the wall clock. */
  pace?: Pace;
  wallPace?: Pace;
  paceChange?: PaceChange;
  secPerStepAhead?: number;
  throughput: Throughput;
  stepProfile?: StepProfile;
  stepSplit?: Split;
  wallSplit?: Split;
  saves?: Saves;
  /** Or why ranks cannot be compared. */
  rankGroups: RankProfile[][] | string;
  ranks: RankState[];
  rankSpans: SpanByRank[];

  loss?: Watched & { history: LossHistory };
  /** The other losses, those of evaluation included. */
  otherLosses: Watched[];
  gradNorm?: Watched;
  /** Reinforcement learning or a GAN. */
  hasMovingTarget: boolean;
  batchVaries: boolean;
  peakMemoryBytes?: number;
  memoryTrends: MemoryTrend[];
}
