// A line's shape is its text without its numbers. This works out, once for each shape, what each number is:
//
//   Epoch: [3][50/391]  Time 0.009 (0.122)  Loss 1.94 (2.29)  lr=1e-3
//           |   |  |         |      |
//       epoch   |  total   metric   average
//            counter
import { type Item, itemsIn } from './items.ts';
import type { Unit } from './units.ts';
import {
  COUNTER_PRIORITY,
  counterPriorityOf,
  isNoMetric,
  lossPriorityOf,
  namesEpoch,
  namesRank,
  namesTime,
  plainWords,
  splitIn,
} from './words.ts';

/** Each `at` is the place of a number among those of the line. */
export interface CounterSlot {
  name: string;
  at: number;
  totalAt?: number;
  /** One of COUNTER_PRIORITY. */
  priority: number;
  scale: number;
}

export interface MetricSlot {
  tag: string;
  words: string;
  at: number;
  averageAt?: number;
  parts: Item['parts'];
  unit?: Unit['kind'];
  isEvaluation: boolean;
  lossPriority?: number;
}

export interface Shape {
  epoch?: CounterSlot;
  counters: CounterSlot[];
  metrics: MetricSlot[];
  rankAt?: number;
  /** All its metrics are of an evaluation. */
  isEvaluation: boolean;
  /** The best of the training losses, or in an evaluation's line the best of its losses. */
  loss?: MetricSlot;
  /** A remark is a line about saving, resuming or the best result so far. Its counters may not be the current ones. */
  isRemark: boolean;
  /** It says whether it is of training or of an evaluation. */
  namesSplit: boolean;
}

const REMARK = /\b(?:sav(?:e|ed|ing)|checkpoint\w*|ckpt|best|resum\w+|load\w*|improv\w+|overflow|skipping)\b/i;
/** What follows repeats a value that is in the log already: `Saving model with val loss 0.4`. */
const QUOTING = /\b(?:sav(?:ed|ing)|resum(?:ed|ing)|loaded|restored|new best|improved|decreased)\b/;
/** A word on its own, so not the `test` in `/data/test/` or in `test_run`. */
const SPLIT_WORD = /(?<![\w/.\\])(?:\p{Lu}\p{L}+|(?<!-)\p{L}+(?!-\w))(?:_(?:epoch|iter|step))?(?![\w/\\]|\.\w)/gu;

/** `texts` are those before each number, and then the rest of the line. */
export function shapeOf(texts: readonly string[], hasDecimals: (at: number) => boolean): Shape {
  const items = itemsIn(texts, hasDecimals);
  const shape: Shape = {
    counters: [],
    metrics: [],
    isEvaluation: false,
    isRemark: REMARK.test(texts.join(' ')),
    namesSplit: false,
  };
  let isQuoting = false;
  let split: string | undefined;
  for (const [place, item] of items.entries()) {
    const words = plainWords(item.name);
    // `Test: [3/40] Loss 0.7` and `val loss 0.7, acc 0.9` say it once for all that follows, and `val_loss` does not.
    const phrase = plainWords((`${item.lead} ${item.name}`.match(SPLIT_WORD) ?? []).join(' '));
    split = splitIn(phrase) ?? split;
    shape.namesSplit ||= split !== undefined || splitIn(words) !== undefined;
    isQuoting ||= shape.metrics.length === 0 && QUOTING.test(phrase);
    const next = items[place + 1];
    const nextCount = next && !next.unit?.label && !hasDecimals(next.at) ? next : undefined;
    if (namesRank(words)) shape.rankAt ??= item.at;
    else if (!(mayCount(item, hasDecimals(item.at)) && addCounter(shape, item, words, nextCount)) && !isQuoting)
      addMetric(shape, item, words, split);
  }
  // `Train: 0.91, Val: 0.80, Test: 0.79` are scores, though `train: 2.3 | val: 2.4` are losses.
  if (shape.metrics.some(({ words }) => words === 'test'))
    for (const metric of shape.metrics)
      if (/^(?:train|val|valid|test)$/.test(metric.words)) metric.lossPriority = undefined;
  shape.isEvaluation = shape.metrics.length > 0 ? evaluates(shape.metrics) : isEvaluationSplit(split);
  const losses = shape.metrics.filter(
    (each) => each.lossPriority !== undefined && each.isEvaluation === shape.isEvaluation,
  );
  shape.loss = losses.sort((a, b) => a.lossPriority! - b.lossPriority!)[0];
  return shape;
}

/** The same shape, for a line that is known to be an evaluation's though it does not say so. */
export function evaluationShape(shape: Shape, split: string): Shape {
  const metrics = shape.metrics.map((metric) => ({ ...metric, tag: `${split}/${metric.tag}`, isEvaluation: true }));
  return { ...shape, metrics, isEvaluation: true, loss: shape.loss && metrics[shape.metrics.indexOf(shape.loss)] };
}

const isEvaluationSplit = (split: string | undefined): boolean => split !== undefined && split !== 'train';

/**
 * With no training loss, a line is an evaluation's if it has an evaluation loss, or a third of its metrics are one's.
 */
function evaluates(metrics: readonly MetricSlot[]): boolean {
  const evaluated = metrics.filter(({ isEvaluation }) => isEvaluation);
  if (metrics.some(({ isEvaluation, lossPriority }) => !isEvaluation && lossPriority !== undefined)) return false;
  return evaluated.some(({ lossPriority }) => lossPriority !== undefined) || 3 * evaluated.length >= metrics.length;
}

/** A whole number, or one like `12.5k`. */
const mayCount = ({ unit }: Item, hasDecimals: boolean): boolean =>
  unit ? unit.kind === 'other' && unit.label === undefined && unit.scale > 1 : !hasDecimals;

function addCounter(shape: Shape, item: Item, words: string, next: Item | undefined): boolean {
  const { name, at, totalAt, unit } = item;
  const slot = (priority: number): CounterSlot => ({ name, at, totalAt, priority, scale: unit?.scale ?? 1 });
  const isBare = words === '' || /^(?:train(?:ing)?|progress|val\w*|test\w*|eval\w*)$/.test(words);
  const isFirst = shape.counters.length + shape.metrics.length === 0;
  // `[1/25][50/391]`, `Train: 3 [50/391]` and `[1, 2000]` give the epoch first.
  const leadsAnother = isBare && isFirst && next?.name === '' && /^[\s\][(),%|:-]*$/.test(next.lead);
  if (!shape.epoch && (namesEpoch(words) || leadsAnother)) {
    shape.epoch = slot(namesEpoch(words) ? COUNTER_PRIORITY.other : COUNTER_PRIORITY.unknown);
    return true;
  }
  // `loss: 0.5 [64/600]` gives it last.
  const isRatio =
    totalAt !== undefined && (shape.metrics.length === 0 || (item.standsApart && shape.counters.length === 0));
  const isUnnamed = isBare && (isRatio || isFirst);
  const priority = counterPriorityOf(words) ?? (isUnnamed ? COUNTER_PRIORITY.unnamed : undefined);
  if (priority !== undefined)
    shape.counters.push(slot(totalAt === undefined && isBare ? COUNTER_PRIORITY.other : priority));
  // The first number of a line may count under any name, as in `Sample 1000, pi loss 0.7`.
  else if (isFirst && lossPriorityOf(words) === undefined && !isNoMetric(words))
    shape.counters.push(slot(totalAt === undefined ? COUNTER_PRIORITY.unknown : COUNTER_PRIORITY.unnamed));
  return priority !== undefined || (isFirst && totalAt !== undefined);
}

function addMetric(shape: Shape, item: Item, words: string, splitBefore: string | undefined): void {
  const { at, averageAt, unit, parts } = item;
  const isStepTime = unit?.kind === 'step time' || unit?.kind === 'step rate';
  if ((words === '' && !unit?.label && !isStepTime) || isNoMetric(words)) return;
  const own = splitIn(words);
  // In `train loss 0.4, val loss 0.5, lr 0.1, time 9s`, the last two are not the evaluation's.
  const hasTrainingLoss = shape.metrics.some((metric) => metric.lossPriority !== undefined && !metric.isEvaluation);
  // Nor is the bare duration in `train loss 0.4 | val loss 0.5 | 9s`.
  const isFirstDuration = unit?.kind === 'duration' && !shape.metrics.some((metric) => metric.unit === 'duration');
  const isOfLine = isFirstDuration && words === '' && /[|,;]|\s-/.test(item.lead);
  const isShared =
    /\b(?:lr|learning rate)\b/.test(words) || (!own && hasTrainingLoss && (isStepTime || isOfLine || namesTime(words)));
  const split = isShared ? undefined : (own ?? splitBefore);
  const isEvaluation = isEvaluationSplit(split);
  const bare = isStepTime ? 'step time (s)' : tagOf(item, words);
  // The prefix is what tells the rest of the program that it is an evaluation's.
  const isMarked = !isStepTime && /\b(?:val|valid|validation|eval|evaluation|test)\b/.test(words);
  const tag = isEvaluation && !isMarked ? `${split}/${bare}` : bare;
  if (shape.metrics.some((metric) => metric.tag === tag)) return;
  const lossPriority = unit && (unit.kind !== 'other' || unit.label) ? undefined : lossPriorityOf(words);
  shape.metrics.push({ tag, words, at, averageAt, parts, unit: unit?.kind, isEvaluation, lossPriority });
}

/** The name with its unit, or the unit alone for a number without a name. */
function tagOf({ name, unit }: Item, words: string): string {
  if (words === '') return unit?.kind === 'duration' ? 'time (s)' : unit!.label!;
  return unit?.label === undefined || name.endsWith(')') ? name : `${name} (${unit.label})`;
}
