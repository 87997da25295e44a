// What the engine tells the screen. It holds only rows that could be in view, and never the points themselves.

import type { ChartUnit, ChartView } from './chart.ts';
import type { Comparison } from './comparison.ts';
import type { GpuSample, JobGpu, JobNode } from './hardware.ts';
import type { List } from './list.ts';
import type { Phase } from './phase.ts';
import type { Problem } from './problem.ts';
import type { ActivityGroup, RankState, SpanAcrossRanks } from './ranks.ts';
import type { RunningJob } from './running-job.ts';
import type { LineUse } from './sink.ts';
import type { SlurmAnswer } from './slurm.ts';
import type { MergedStacks } from './stacks.ts';
import type { SparklineBuckets, Summary, Window } from './stats.ts';
import type { RankedMetric, SeedSpread, Standing } from './sweep.ts';
import type { TimelineEvent } from './timeline.ts';
import type { Finding, JobState, Severity, Split, Verdict } from './verdict.ts';

export interface Snapshot {
  /** That of the request which it answers. */
  serial: number;
  /** The same for as long as the logs and the readings are. */
  revision?: string;
  logdirs: { path: string; exists: boolean; isFile?: boolean }[];
  /** Set when the logs were found from a job's processes. */
  runningJob?: RunningJob & { hasEnded?: boolean };
  /** The process that was asked for. Without `runningJob`, it ended before it was looked at. */
  pid?: number;
  /** Present during a long read. Until it ends, the numbers cover only part of the logs. */
  loading?: { readBytes: number; totalBytes: number };
  job?: JobView;
  /** The job's, or what can be said before it has logged anything. Missing during a long read. */
  verdict?: Verdict;
  jobCount: number;
  /** Active jobs that are not on screen, and were judged since the last snapshot. */
  otherJobs?: OtherJob[];
  /** The other jobs that went wrong at about the time of this one. */
  troubledJobs?: TroubledJobs;
  baseline?: BaselineView;
  problems: List<Problem>;
  /** Data that is held back in a quiet file. */
  notes: Problem[];
  hardware: HardwareView;
  slurm?: SlurmAnswer & { id: string };
  runs?: RunsView;
  charts?: ChartView[];
  console?: { file: string; lines: string[]; uses?: LineUse[] };
}

export interface OtherJob {
  key: string;
  name: string;
  verdict: Pick<Verdict, 'state' | 'step' | 'totalSteps' | 'stepUnit' | 'findings'>;
  /** It had ended before the watch began. */
  isOldNews: boolean;
}

export type Trouble = 'failed' | 'stalled' | 'critical';

export interface TroubledJobs {
  count: number;
  /** Until every likely job has been judged, there may be more. */
  isComplete: boolean;
  /** Of the first. */
  name: string;
  /** Missing if they differ in it. */
  trouble?: Trouble;
}

export interface JobView {
  /** Names it in a request. */
  key: string;
  name: string;
  step?: number;
  epoch?: number;
  /** The newest training loss. The verdict's may be a moment older. */
  loss?: number;
  /** From the first record to the last. Missing if the logs have no dates. */
  elapsedSec?: number;
  /** Empty until the job has ended. */
  results: Result[];
  /** When data last came, by this host's clock. */
  lastDataSec: number;
  /** Missing during a long read, since half a log would mislead. */
  verdict?: Verdict;
  rankCount: number;
  ranks?: RanksView;
  freeBytes?: number;
  window: Window;
  /** `unfiltered` counts those that a filter or a fold hides too. */
  metrics: List<MetricRow | GroupRow> & { unfiltered: number };
  spans: SpansView;
  settings?: List<{ value: string }>;
  timeline?: List<TimelineEvent>;
  phases: Phase[];
}

/** What a job reached in one metric. Only an evaluation metric has a `best`, since one batch's value is mostly luck. */
export interface Result extends Standing {
  label: string;
  first: number;
  last: number;
}

export interface SpansView extends List<SpanRow> {
  rank?: number;
  isHostTime?: boolean;
  /** How many rows it takes to show what is open and the step's parts. They are the most important ones. */
  essential: number;
  /** That of `rank`. */
  stepSplit?: Split;
}

export interface BaselineView {
  name: string;
  state: 'reading' | 'missing' | 'empty' | 'ready';
  readShare?: number;
  /** Why it is empty, if something could not be read. */
  problem?: string;
  /** Missing until both jobs have been read. */
  comparison?: Comparison;
}

/** A folded group of metrics. */
export interface GroupRow {
  group: string;
  count: number;
  mark?: { severity: Severity };
}

/** No label can be one. */
export const groupKey = (group: string): string => `\0${group}`;

/** The group of the metrics that are constant or repeat another. No label starts with it. */
export const MINOR_GROUP = '\0minor';

/** Decides which statistics suit a metric. An objective is a loss or a score; a counter may also be a schedule. */
export type MetricKind = 'objective' | 'measure' | 'counter';

export interface MetricRow {
  label: string;
  group?: string;
  kind: MetricKind;
  unit: ChartUnit;
  /** Missing when a restart has superseded every point. */
  last?: number;
  /** An objective's, over the whole run. */
  best?: number;
  /** The relative change from the run's last fifth but one to its last. It is 0 where noise could explain it. */
  trend?: number;
  summary: Summary;
  outline: SparklineBuckets;
  /** A finding that this metric shows. `place` is from 0 to 1 along the outline, if its step is in the window. */
  mark?: { severity: Severity; place?: number };
}

export interface SpanRow {
  /** 0 is the last to be dropped for lack of room. A parent always outlasts its children. */
  importance: number;
  name: string;
  depth: number;
  count: number;
  /** When the oldest open one began, by this host's clock. */
  openSinceSec?: number;
  /** For one that a job left open when it ended: how long it had run by the last record. */
  leftOpenSec?: number;
  summary: Summary;
  /** Of the parent's time. For a part of the step, of the recent steps' time. */
  share?: number;
  isStepPart: boolean;
  errors: number;
  parentKey?: string;
  hasChildren: boolean;
  /** Only for the selected one. */
  details?: { totalSec: number; error?: string; attributes: [name: string, value: string][] };
}

export interface RanksView extends List<RankRow> {
  groups: ActivityGroup[];
  /** The rank that the gravest finding about one blames. */
  culprit?: { rank: number; severity: Severity };
  /** The job has failed or stands still, so what each rank does matters more than how fast it was. */
  isHalted: boolean;
  /** While ranks stand still. Each group has only its innermost frame and its location. */
  stacks?: MergedStacks;
  spans: SpanAcrossRanks[];
  /** The span in which one rank is furthest above the median. */
  mostUneven?: SpanAcrossRanks;
  /** For each rank in order, from 0 to 1: how far above the median it is in `mostUneven`. NaN if unknown. */
  heat: Float32Array;
  numbers: Int32Array;
}

export interface RankRow extends RankState {
  /** Its file and line, while it stands still. */
  place?: string;
  /** Its usual time in `mostUneven`. */
  unevenSpanSec?: number;
}

export interface HardwareView {
  nodes: NodeRow[];
  gpus: List<GpuRow>;
}

type Totals = Pick<
  GpuSample,
  'utilizationPercent' | 'memoryUsedBytes' | 'memoryTotalBytes' | 'powerWatts' | 'powerLimitWatts' | 'temperatureC'
>;

export interface NodeRow extends Pick<JobNode, 'name' | 'isLocal' | 'state' | 'readSec' | 'reason' | 'host'>, Totals {
  /** Of each of its GPUs. NaN if unknown. */
  loads: number[];
  /** Indices of its GPUs. */
  lost: number[];
  throttled: number[];
}

export interface GpuRow extends Omit<JobGpu, 'history' | 'index'> {
  /** Its index on its node. */
  device: number;
  node: string;
  /** Oldest first. A missed reading is NaN. */
  utilizationHistory: number[];
}

export interface RunsView extends List<RunRow> {
  by?: RankedMetric;
  hasSeeds: boolean;
  /** Of the hyperparameters that differ, the most important first. */
  settingNames: string[];
  /** Jobs that have yet to be judged, which leaves the order provisional. */
  pending: number;
  /** The jobs in the chart below the list, besides the one on screen. A place stands for a colour. */
  overlays?: (string | undefined)[];
}

export interface RunRow extends Standing {
  name: string;
  state?: JobState;
  /** The gravest. */
  finding?: Pick<Finding, 'code' | 'severity'>;
  step?: number;
  stepSec?: number;
  isSteady?: boolean;
  stepUnit?: 'epoch';
  /** Of the jobs that differ from it only by seed, itself included. */
  seeds?: SeedSpread;
  settings: string[];
}
