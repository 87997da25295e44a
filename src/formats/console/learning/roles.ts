// Decides for a kind of line whether a training printed it, whether it leads, and at which step its values go.
import type { Axis } from './axis.ts';
import { isTimeOrScore, type LineKind } from './kind.ts';
import { type LineRecord, ownCounter } from './record.ts';
import { COUNTER_PRIORITY, LOSS_PRIORITY, namesScoreOrRate } from './words.ts';

const FEWEST_LINES_WITHOUT_LOSS = 3;
const MOST_METRICS_OF_A_REMARK = 4;

/** Lower leads: a training loss beats none, then steps beat epochs, and then a name that plainly says "loss" wins. */
export function leadPriority({ shape: { loss, isEvaluation, counters } }: LineKind, axis: Axis): number {
  const lossPriority = isEvaluation ? undefined : loss?.lossPriority;
  if (axis.kind === 'lines') return 100 + (lossPriority ?? 3);
  const byAxis = axis.kind === 'epoch' ? 10 : 0;
  if (lossPriority !== undefined) return byAxis + Number(lossPriority === LOSS_PRIORITY.vague);
  // A line that calls its counter the global step is the training's, even without a loss.
  return !isEvaluation && counters.some(({ priority }) => priority === COUNTER_PRIORITY.global) ? 5 : 50 + byAxis;
}

/** Where each metric has a line of its own, the whole loss leads rather than the part that is printed first. */
export const isWholeOf = ({ last: whole }: LineKind, { last: part }: LineKind): boolean =>
  whole.shape.loss?.lossPriority === LOSS_PRIORITY.whole &&
  part.shape.loss?.lossPriority === LOSS_PRIORITY.part &&
  !ownCounter(whole) &&
  !ownCounter(part);

/** A pass with a smaller total of batches in the same epoch is the validation, even if it prints more lines. */
export function isShorterPass({ last: pass }: LineKind, { last: training }: LineKind): boolean {
  const [own, trained] = [ownCounter(pass)?.total, ownCounter(training)?.total];
  const isSameEpoch = pass.epoch !== undefined && pass.epoch.value === training.epoch?.value;
  return isSameEpoch && own !== undefined && trained !== undefined && own < trained;
}

/** Whether a kind counts in another unit than the leader, such as epochs beside steps, and would not lead. */
export const isCoarser = (axis: Axis, leader: LineKind, kind: LineKind): boolean =>
  axis.kind !== leader.axis!.kind && leadPriority(kind, axis) >= leadPriority(leader, leader.axis!);

/** A line without a loss that counts towards another total is the progress of something else, such as loading. */
export function countsSomethingElse({ shape, last }: LineKind, leader: LineKind): boolean {
  const total = ownCounter(last)?.total;
  if (shape.loss || shape.isEvaluation || total === undefined) return false;
  return ![...leader.last.counts, leader.last.epoch].some((count) => count?.total === total);
}

/**
 * Lines of predictions, test scores and downloads recur and have counters too, so without a training loss more is
 * asked.
 */
export function isOfTraining({ shape, last, undecided }: LineKind, axis: Axis): boolean {
  const { loss, isEvaluation } = shape;
  if (
    loss &&
    !isEvaluation &&
    (loss.lossPriority !== LOSS_PRIORITY.vague || (axis.kind !== 'lines' && loss.words.startsWith('train')))
  )
    return true;
  const step = shape.counters.find(({ priority }) => priority <= COUNTER_PRIORITY.step);
  const isNumbered = axis.kind !== 'lines' && (step !== undefined || shape.epoch !== undefined);
  if (loss && isEvaluation)
    return isNumbered && (axis.kind === 'epoch' || (step !== undefined && step.totalAt === undefined));
  // `cost` and `error` may be anything, such as a time. These cannot.
  if (loss && axis.kind !== 'lines' && /\b(?:nll|cross ?entropy|xent)\b/.test(loss.words)) return true;
  if (loss) return axis.kind !== 'lines' && (isNumbered || last.epoch !== undefined || last.bar !== undefined);
  if (isEvaluation || undecided.length < FEWEST_LINES_WITHOUT_LOSS) return false;

  const varying = shape.metrics.filter(
    (_, at) => !Number.isInteger(last.values[at]) && undecided.some(({ values }) => values[at] !== last.values[at]),
  );
  const measured = varying.filter(({ unit }) => unit === undefined);
  if (last.bar && !isNumbered) return measured.filter(({ words }) => !namesScoreOrRate(words)).length >= 2;
  return (
    isNumbered &&
    (step ? varying.length > 0 : measured.length >= 2 || measured.some(({ words }) => namesScoreOrRate(words)))
  );
}

/** Whether lines without steps of their own are worth series: an evaluation, an epoch's summary, or the time so far. */
export function addsToTraining(records: readonly LineRecord[]): boolean {
  const [first, last] = [records[0]!, records.at(-1)!];
  const { shape, values, trainingStep } = last;
  const hasLoss = shape.loss !== undefined && !Number.isInteger(values[shape.metrics.indexOf(shape.loss)]);
  // A job may evaluate only once, at its end.
  if (shape.isEvaluation && hasLoss && trainingStep !== undefined) return true;
  if (first.trainingStep === trainingStep || last.bar) return hasLoss && first.trainingStep !== trainingStep;
  if (shape.isEvaluation)
    return (
      hasLoss ||
      shape.metrics.some(
        ({ words }, at) => namesScoreOrRate(words) && !/\blr\b|learning/.test(words) && !Number.isInteger(values[at]),
      )
    );
  // Settings are printed before each attempt, so two such lines show nothing yet.
  if (!hasLoss && first.trainingStep === undefined && records.length < FEWEST_LINES_WITHOUT_LOSS) return false;
  return hasLoss || (shape.metrics.some(isTimeOrScore) && shape.metrics.length <= MOST_METRICS_OF_A_REMARK);
}

/**
 * The step for a line with no axis: its own counter if that is near the leader's step, and otherwise the leader's step.
 */
export function stepBeside({ trainingStep, counts, epoch }: LineRecord, leader: LineKind | undefined): number {
  const own =
    leader?.axis?.kind === 'epoch'
      ? epoch
      : counts.find(({ priority }) => priority < COUNTER_PRIORITY.unknown && priority !== COUNTER_PRIORITY.bar);
  const reached = trainingStep ?? 0;
  const isNear = own !== undefined && own.value >= reached && own.value <= reached + 2 * (leader?.stride ?? 1);
  const isSameCounter =
    own === epoch || leader?.last.counts.some(({ total }) => total === own?.total || own?.total === undefined);
  return isNear && isSameCounter ? own.value : reached;
}
