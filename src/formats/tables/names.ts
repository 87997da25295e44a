// What the name of a column, or of a JSON key, says about it, whatever its case, padding or separators.

export type Role = 'time' | 'tag' | 'value' | 'run' | 'source' | 'split' | 'note' | 'unnamed' | 'plain';

export interface Meaning {
  role: Role;
  /** The column with the lowest number is the row's axis. Infinity for a name that cannot be an axis. */
  axisPriority: number;
  axisKind?: 'step' | 'epoch';
  /** An axis name that data sets and configs use too. */
  isWeakAxis: boolean;
  /** A measure of how well a model does, such as a loss or an accuracy. */
  isScore: boolean;
  /** A score, or anything else that jobs commonly log. */
  isMetric: boolean;
  /** Logged by a training loop, and hardly by anything else. */
  isOfTraining: boolean;
  isOfDataSet: boolean;
  isHyperparameter: boolean;
  isTotalSteps: boolean;
  isLoss: boolean;
  isEvaluation: boolean;
  isDate: boolean;
  /** The time since the job began, which may be spelled as `1m 33s`. */
  isElapsed: boolean;
  /** An axis of whole passes over the data, rather than of episodes, rounds or batches. */
  isEpoch: boolean;
  /** Beside an epoch, it may count that epoch's batches. A name such as `global_step` never does. */
  mayCountBatches: boolean;
  /** A name such as `rank` or `fold`, which may tell apart the processes or repeats that share a table. */
  namesPart: boolean;
}

const LONGEST_NAME = 200;

// `step` is first because Lightning's is its axis, whatever else the user logs. `current_steps` is LLaMA-Factory's,
// `num_updates` fairseq's, `training_iteration` Ray Tune's and `total_timesteps` Stable-Baselines3's.
const STEPS = `step, global step, globalstep, current steps, current step, step num, iteration, iter, itr, iter num,
  global iter, num updates, total timesteps`.split(/,\s+/);
const EPOCHS = ['epoch', 'current epoch', 'epoch num'];
const WEAK_STEPS = 'steps,iterations,iters,it,update,updates,timestep,timesteps'.split(',');
const WEAK_EPOCHS = 'epochs,ep,episode,round,generation,batch,batch idx'.split(',');
const AXES = [...STEPS, ...EPOCHS, ...WEAK_STEPS, ...WEAK_EPOCHS];
const OF_WHOLE_RUN = /global|total|num updates/;
const BATCH = /^((mini ?)?batch(es)?( (idx|index|id|i|num|no|number))?|(step|iter|batch) in epoch|(epoch|local) step)$/;
const AXIS_PREFIX = /^(train|trainer|training|time|metrics) /;

const anyWord = (words: string): RegExp => new RegExp(`\\b(${words.replaceAll(/,\s+/g, '|')})\\d*\\b`);
const wholeName = (names: string): RegExp => new RegExp(`^(${names.replaceAll(/,\s+/g, '|')})$`);

const ROLES: readonly [RegExp, Role][] = [
  [
    wholeName(`(wall ?|unix ?|date ?|log )?(time|time ?stamp)( (s|sec|ms|us|ns|utc|iso|unix))?, ts, t, date, asctime,
      (created|logged) at`),
    'time',
  ],
  [wholeName('tag, metric, name, key, metric name, variable, scalar'), 'tag'],
  [wholeName('value, metric value'), 'value'],
  [wholeName('run, run (id|name|uuid)'), 'run'],
  [wholeName('source'), 'source'],
  [wholeName('split, phase, mode, stage, subset, set, loader'), 'split'],
  [wholeName('notes?, comments?, msg, message, event, host(name)?, (git )?(commit|hash|sha)'), 'note'],
  // pandas reads an unnamed index back as "Unnamed: 0".
  [/^(unnamed \d+)?$/, 'unnamed'],
];

const SCORE = anyWord(`[a-z]{0,5}loss, nll, acc, accuracy, ppl, perplexity, reward, rew, f1, auc, auroc, m?iou, dice,
  map, bleu, rouge, wer, cer, r?mse, mae, psnr, ssim, fid, precision, recall, elbo, entropy, top ?[15],
  (train|val|valid|test) err(or)?`);
const NOT_A_SCORE = anyWord(`weights?, scale, coef\\w*, lambda, fn, type, name, threshold, target, mixed, steps, grad,
  gradient, id, size, workers`);
const OTHER_METRIC = anyWord(`lr, learning ?rate, norm, gnorm, losses, score, return, error, err, kl, throughput, tps,
  fps, mfu, tflops, per (s|sec|second), mem, memory, util\\w*, tokens, (step|iter|data|batch|epoch) time`);
const OF_TRAINING = /loss\d*\b|\b(lr|learning ?rate|grad norm)\b/;
const OF_DATA_SET = wholeName(`id, uid, uuid, (sample|example|doc|image|img|user|item|question|task|patient) ?(id|idx),
  (true |pred |predicted )?labels?, targets?, preds?, predictions?, y (true|pred), ground truth, prompts?,
  completions?, responses?, questions?, answers?, instruction, inputs?, outputs?, text, sentence\\d?, content,
  messages, conversations?, role, chosen, rejected, input ids, image, file ?name, action, observation, obs`);
const HYPERPARAMETER = /\b(batch size|seed|optimizer|weight decay|(max|num|n) (steps|epochs|iters|layers?|workers))$/;
const TOTAL_STEPS = /(^|\b(config|args|hparams|trainer) )(max|total|num) (train(ing)? )?(steps|iters|iterations)$/;
const PART = wholeName(
  '((global|local|node|world) )?rank, (worker|process|proc)( id| index)?, fold, seed, trial( id)?',
);
const ELAPSED = /\b(elapsed|duration|run ?time|(total|train|training|epoch) time)\b/;
const EVALUATION = anyWord('val, valid(at\\w+)?, eval(uat\\w+)?, test(ing)?, dev');

function wordsOf(name: string): string {
  return name
    .slice(0, LONGEST_NAME)
    .normalize('NFKC')
    .replace(/([a-z]{2})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{So}\p{Sm}%]+/gu, ' ')
    .trim();
}

export const namesEvaluation = (name: string): boolean => EVALUATION.test(wordsOf(name));

export function meaningOf(name: string): Meaning {
  const words = wordsOf(name);
  // ms-swift logs `"global_step/max_steps": "10/438"`.
  const axis = words.replace(AXIS_PREFIX, '').replace(/(?<=step|iter|iteration) (max|total) (steps|iters)$/, '');
  const isWeakAxis = WEAK_STEPS.includes(words) || WEAK_EPOCHS.includes(words);
  // `time/step` and `train/steps` are a duration and a total.
  const isAxis = isWeakAxis || ((STEPS.includes(axis) || EPOCHS.includes(axis)) && !/^time (?!total)/.test(words));
  const isScore = SCORE.test(words) && !NOT_A_SCORE.test(words);
  const countsEpochs = EPOCHS.includes(axis) || WEAK_EPOCHS.includes(axis);
  return {
    role: ROLES.find(([pattern]) => pattern.test(words))?.[1] ?? 'plain',

    axisPriority: isAxis ? axisPriorityOf(name, axis, axis !== words) : Infinity,
    axisKind: isAxis ? (countsEpochs ? 'epoch' : 'step') : undefined,
    isWeakAxis,
    isScore,
    isMetric: isScore || OTHER_METRIC.test(words),
    isOfTraining: OF_TRAINING.test(words),
    isOfDataSet: OF_DATA_SET.test(words),
    isHyperparameter: HYPERPARAMETER.test(words),
    isTotalSteps: TOTAL_STEPS.test(words),
    isLoss: isScore && words.includes('loss'),
    isEvaluation: EVALUATION.test(words),
    isElapsed: ELAPSED.test(words),
    isEpoch: isAxis && /epoch|^ep$/.test(axis),
    mayCountBatches: BATCH.test(axis) || (isAxis && !countsEpochs && name !== '_step' && !OF_WHOLE_RUN.test(axis)),
    isDate: words.startsWith('date'),
    namesPart: PART.test(words),
  };
}

function axisPriorityOf(name: string, axis: string, hasPrefix: boolean): number {
  // W&B's `_step` counts calls to log(). It is in every row, but a count of the job's own is the better axis.
  if (name === '_step') return STEPS.length - 0.25;
  return AXES.indexOf(axis) + (hasPrefix ? 0.5 : 0);
}
