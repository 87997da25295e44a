// What a tag means, by its name. Tags are stored as written and looked up here only when they are used.
import { namesEvaluation, spellOut } from './words.ts';

export type Role =
  | 'loss'
  | 'step_time'
  | 'total_step_time'
  | 'score'
  | 'grad_norm'
  | 'learning_rate'
  | 'rate'
  | 'memory'
  | 'other'
  /** Counters, constants and running averages: true, but no news. */
  | 'bookkeeping'
  /** The same values as another tag, on another axis. */
  | 'copy';

export interface TagMeaning {
  role: Role;
  isEvaluation: boolean;
  /** Seconds per unit, when the name gives one. */
  unitSec?: number;
  /** Whether the name says "the loss" rather than one of its parts. */
  isWholeLoss: boolean;
}

/** Matched in order against the tag's spelled-out words. The first row wins. */
const ROLES: readonly [RegExp, Role][] = [
  [/ vs (samples|tokens|iterations)$/, 'copy'],
  // nv-one-logger's figures are all since the start of the job.
  [/^training metrics update total iteration time sec$/, 'total_step_time'],
  [/^(\w+ )+metrics update |^save checkpoint success /, 'bookkeeping'],
  [
    /^hp metric$|^hparam |^(train(er)? )?(epoch|global step)$|\bloss scal\w+|\bconsumed\b|\bbatch size\b|\bseen$/,
    'bookkeeping',
  ],
  // The Hugging Face Trainer's whole-run figures.
  [/^(train )?(train runtime|total flos|train (samples|steps|tokens) per second)$|^train train loss$/, 'bookkeeping'],
  [/\bloss (ppl|std|var|weight|coef\w*|time)\b|\b(time|weight|lambda) loss\b/, 'other'],
  [/\bloss(es)?\b|^(train )?(nll|cross entropy)$/, 'loss'],
  [
    /\b(data|load\w*|dataloader|forward|backward|optim\w*|total|cumulative|max|min)\b.*\b(time|timing|duration)\b/,
    'other',
  ],
  [/\b(step|iter|iteration|batch) ?(time|timing|duration)\b|^time metrics end to end s$/, 'step_time'],
  [/\b(time|s|sec|secs|seconds|ms) per (train )?(step|iter|iteration|it|batch)\b/, 'step_time'],
  [/^((perf|train|time|timing) )?(step|iter) (s|sec|ms)$/, 'step_time'],
  [/\bgrad(ient)?s? ?(\d \d )?norm\b|^(train )?gnorm$/, 'grad_norm'],
  [/\blr\b|\blearning ?rate\b/, 'learning_rate'],
  [/\b(acc|accuracy|f1|auc|map\d*|bleu|wer|ppl|perplexity|precision|recall|rew|reward|return|iou)\d*\b/, 'score'],
  [/\bper (s|sec|second)\b|\b(throughput|tps|fps|tflops?|mfu)\b/, 'rate'],
  [/\bmem(ory)?\b/, 'memory'],
];

const TIME_UNITS: readonly [RegExp, number][] = [
  [/\b(ms|msec|millis\w*)\b/, 1e-3],
  [/\b(us|usec|micros\w*)\b/, 1e-6],
  [/\b(s|secs?|seconds)\b|^iteration time$/, 1],
];

const WHOLE_LOSS =
  /^((train|training|loss|losses|lm|total|step|batch|epoch|reduced|global|avg|mean|metrics|combined)( |$))+$/;

export function meaningOf(tag: string): TagMeaning {
  const words = spellOut(tag.slice(0, 256));
  const role = ROLES.find(([pattern]) => pattern.test(words))?.[1] ?? 'other';
  return {
    role,
    isEvaluation: namesEvaluation(tag),
    unitSec: TIME_UNITS.find(([pattern]) => pattern.test(words))?.[1],
    isWholeLoss: role === 'loss' && WHOLE_LOSS.test(words),
  };
}

export function isTrainingLoss(tag: string): boolean {
  if (!/loss|nll|entropy/i.test(tag)) return false;
  const { role, isEvaluation } = meaningOf(tag);
  return role === 'loss' && !isEvaluation;
}
