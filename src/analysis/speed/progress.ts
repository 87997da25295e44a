// How far along a job is, and how far it has to go.
import { positiveSetting } from '../../conventions/settings.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Points } from '../../store/points.ts';
import type { JobOutline } from '../job-facts.ts';
import { totalStepsOf } from '../jobs/settings.ts';
import { filesOldestFirst, writeTimes } from '../jobs/write-order.ts';
import { countsEpochs, intervalOf, lastStepOf, type Metric, trainingMetric } from '../metrics/metric.ts';
import { largest } from '../numbers/robust.ts';

const QUIET_SEC = 60;
const EPOCH_END_TOLERANCE = 0.01;

const without = (files: readonly FileLog[], others: readonly FileLog[]): readonly FileLog[] =>
  others.length > 0 ? files.filter((file) => !others.includes(file)) : files;

export function currentStep(
  { job, axis, inOtherUnit, spans }: Pick<JobOutline, 'job' | 'axis' | 'inOtherUnit' | 'spans'>,
  metrics: readonly Metric[],
): number | undefined {
  const counted = countedStep(without(job.files, inOtherUnit), axis);
  const durations =
    axis && spans?.files.some(({ origin }) => origin.traits.isProfile) ? undefined : spans?.step?.durations;
  const spanStep = durations && lastStepOf(durations);
  // Megatron-LM leaves a NaN loss out, and goes on logging the rest.
  const beside = trainingMetric(metrics, 'grad_norm');
  const isOnAxis = beside?.files === axis?.files && beside?.series.restarts.length === axis?.series.restarts.length;
  const logged = [axis, isOnAxis ? beside : undefined].map((metric) => metric && lastStepOf(metric.series.points));
  const steps = [counted, ...logged, Number.isNaN(spanStep) ? (axis ? undefined : durations?.length) : spanStep];
  const step = largest(steps.filter((each) => each !== undefined));
  return Number.isFinite(step) ? step : undefined;
}

/** From a progress bar or a checkpoint. One that has gone quiet may be ahead of a job that went back. */
function countedStep(files: readonly FileLog[], axis: Metric | undefined): number | undefined {
  const newest = filesOldestFirst(files.filter((file) => file.knownFacts.step !== undefined)).at(-1);
  if (!newest) return undefined;
  const times = writeTimes(files, (file) => [file]);
  const isQuiet = times.get(newest)! < largest([...times.values()]) - QUIET_SEC;
  return isQuiet && axis ? undefined : newest.knownFacts.step;
}

/** A total that the job has already passed is some other number, such as the length of an episode. */
export function totalStepsIn(
  { job, step, axis, metrics, inOtherUnit }: JobOutline,
  settings: ReadonlyMap<string, SettingValue>,
): number | undefined {
  // A setting such as `max_steps` is no number of epochs.
  const files = without(countsEpochs(axis) ? job.files : job.allFiles, inOtherUnit);
  const inUnit = metrics.filter(({ isInOtherUnit }) => !isInOtherUnit);
  const total = totalStepsOf(files) ?? totalFromEpochs(axis, inUnit, positiveSetting(settings, 'epochs'));
  const interval = (axis && intervalOf(axis.series.points)) ?? 1;
  return total !== undefined && (step ?? 0) <= total + interval ? total : undefined;
}

function totalFromEpochs(
  axis: Metric | undefined,
  metrics: readonly Metric[],
  epochs: number | undefined,
): number | undefined {
  if (!axis || epochs === undefined) return undefined;
  const epoch = trainingMetric(metrics, 'epoch')?.series.points;
  if (epoch) {
    // The Hugging Face Trainer logs fractions of an epoch. Whole ones, or rounded ones early on, are too coarse.
    const last = epoch.length - 1;
    const isFine = epoch
      .values(Math.max(0, last - 20), last + 1)
      .some((value) => Math.abs(value * 100 - Math.round(value * 100)) > 1e-3);
    const isFractional =
      isFine ||
      (epoch.valueAt(last) >= 1 && epoch.values(Math.max(0, last - 20), last + 1).some((value) => value % 1 !== 0));
    const length = isFractional ? epoch.stepAt(last) / epoch.valueAt(last) : wholeEpochLength(epoch, metrics);
    return length === undefined ? undefined : withoutLastLogCalls(Math.round(length * epochs), axis, metrics);
  }
  // A log that validates at every one of its steps counts epochs.
  const { points } = axis.series;
  const validatesEachStep = metrics.some(
    ({ isEvaluation, series }) => isEvaluation && series.points.length >= points.length - 1,
  );
  return points.length > 2 && intervalOf(points) === 1 && validatesEachStep ? epochs : undefined;
}

/** Where steps count log calls, the last of them may be a validation's, which the training loss never reaches. */
function withoutLastLogCalls(total: number, { traits, files, series }: Metric, metrics: readonly Metric[]): number {
  const step = lastStepOf(series.points);
  if (!traits.stepsCountLogCalls || step === undefined || step + 1 >= total) return total;
  const isOver = metrics.some((each) => each.files === files && (lastStepOf(each.series.points) ?? 0) + 1 >= total);
  return isOver && intervalOf(series.points) === 1 ? step : total;
}

/** For whole epochs that count from 0, as Lightning's do. The last that ended did so between two logged steps. */
function wholeEpochLength(epoch: Points, metrics: readonly Metric[]): number | undefined {
  const done = epoch.valueAt(epoch.length - 1);
  if (epoch.valueAt(0) !== 0 || !Number.isInteger(done) || done < 1) return undefined;
  const next = epoch.firstIndexWhere((at) => epoch.valueAt(at) >= done, 0);
  const [lastStep, nextStep] = [epoch.stepAt(next - 1), epoch.stepAt(next)];
  // Validation is logged at an epoch's last step, and steps count from 0.
  const wasValidated = metrics.some(({ isEvaluation, series: { points } }) => {
    const at = isEvaluation ? points.indexOfStep(lastStep) : Infinity;
    return at < points.length && points.stepAt(at) === lastStep;
  });
  if (wasValidated && (lastStep + 1) % done === 0) return (lastStep + 1) / done;
  const isNarrow = nextStep > lastStep && nextStep - lastStep <= EPOCH_END_TOLERANCE * lastStep;
  return isNarrow ? Math.round((lastStep + 1 + nextStep) / 2 / done) : undefined;
}

/** Steps that count from 0 end one short of the total. */
export function stepsLeft(step: number, totalSteps: number, axis: Metric | undefined): number {
  const points = axis?.series.points;
  const interval = (points && intervalOf(points)) ?? 1;
  const countsFromZero = points?.length
    ? step === lastStepOf(points) && (interval === 1 ? points.stepAt(0) === 0 : (step + 1) % interval === 0)
    : false;
  return Math.max(0, totalSteps - step - (countsFromZero ? 1 : 0));
}
