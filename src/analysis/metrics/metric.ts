import type { Role, TagMeaning } from '../../conventions/tags.ts';
import { type FormatTraits, PREFERENCE } from '../../model/format-traits.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Points } from '../../store/points.ts';
import type { SeriesView } from '../../store/series.ts';

/** A metric's points, which the rules read. */
export type { Points };

export interface Metric extends TagMeaning {
  series: SeriesView;
  label: string;
  format: string;
  traits: FormatTraits;
  /** Its run's folder, relative to the job's. */
  place: string;
  /** The files that its series comes from. */
  files: readonly FileLog[];
  rank?: number;
  /** Another rank's or an earlier attempt's copy of a metric that comes before it in the list. */
  isSecondary: boolean;
  /** The user gave it its role. */
  isChosen?: boolean;
  /** Its log counts epochs where the job counts steps, or the reverse. */
  isInOtherUnit?: boolean;
}

/** A metric without its files, as the rules get it. */
export type MetricData = Omit<Metric, 'files'>;

/** Lower is better, among copies of the same numbers from different loggers. */
export const preferenceOf = (metric: Metric): number =>
  metric.isInOtherUnit
    ? PREFERENCE.none + 1
    : isLearnt(metric)
      ? PREFERENCE.none
      : (metric.traits.preference ?? PREFERENCE.none);

/** Read from printed lines of no known shape. A logger's own record of the same numbers is surer. */
export const isLearnt = ({ traits, files }: Metric): boolean =>
  traits.isConsole === true && files[0]?.knownFacts.lossTag !== undefined;

/** Its points are only numbered in order, because the log does not say at which of the job's steps they are. */
export const hasCountedSteps = ({ files, isInOtherUnit }: Metric): boolean =>
  isInOtherUnit === true || files[0]?.knownFacts.guessedSteps === 'counted';

export const countsEpochs = (axis: Metric | undefined): boolean => axis?.files[0]?.knownFacts.stepUnit === 'epoch';

/** The best training metric in a role. `metrics` are in the order that `MetricLister` gives. */
export function trainingMetric<Each extends MetricData>(metrics: readonly Each[], wanted: Role): Each | undefined {
  return metrics.find(
    ({ role, isEvaluation, isSecondary, series }) =>
      role === wanted && !isEvaluation && !isSecondary && series.points.length > 0,
  );
}

export const lastStepOf = (points: Points): number | undefined =>
  points.length > 0 ? points.stepAt(points.length - 1) : undefined;

/** The steps from one point to the next, lately. */
export function intervalOf(points: Points): number | undefined {
  const gaps: number[] = [];
  for (let at = Math.max(1, points.length - 9); at < points.length; at++)
    gaps.push(points.stepAt(at) - points.stepAt(at - 1));
  const forward = gaps.filter((gap) => gap > 0).sort((a, b) => a - b);
  return forward[forward.length >> 1];
}

/** The latest value at or before `step`, or else the first. */
export function valueAtStep(points: Points, step: number): number {
  return points.valueAt(Math.max(0, points.indexOfStep(step + 0.5) - 1));
}

/** The finite values among the last `count` points. */
export function latestFinite(points: Points, count: number): number[] {
  return [...points.values(Math.max(0, points.length - count), points.length)].filter(Number.isFinite);
}

/** Whether a tag that the user names is logged, under its own name or its label. */
export const hasTag = (metrics: readonly Metric[], tag: string): boolean =>
  metrics.some(({ label, series }) => label === tag || series.tag === tag);

/** The Hugging Face Trainer logs its run time only after a proper end, such as an early stop. */
export const hasTrainRuntime = (metrics: readonly MetricData[]): boolean =>
  metrics.some(({ label }) => label.endsWith('train_runtime'));
