// What the names in a printed line say about its numbers. Each pattern is for a name in `plainWords`.

/** `Train/gradNorm_2` becomes `train grad norm 2`. */
export const plainWords = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

const EVALUATION =
  /\b(?:val|vali|vld|valid|validat\w+|eval|evaluat\w+|test|testing|dev|inference|predict\w*)(?:loss|acc\w*)?\b|^(?:v|te) |验证|测试/;
const TRAINING = /\b(?:train|training|trn|tr)(?:loss|acc\w*)?\b|训练/;

/** `val`, `test` or `eval` if the words name an evaluation, `train` if they name training. The later word decides. */
export function splitIn(words: string): string | undefined {
  const [evaluation, training] = [EVALUATION.exec(words), TRAINING.exec(words)];
  if (!evaluation || (training && training.index > evaluation.index)) return training ? 'train' : undefined;
  return /^te|测试/.test(evaluation[0]) ? 'test' : evaluation[0].startsWith('e') ? 'eval' : 'val';
}

const EPOCH =
  /(?:^| )(?:epochs?|epoc|epo|ep|nepoch|época|époque|epoche|эпоха)(?: (?:num|no|number|idx|index|id))?$|^e$|轮/;
const NOT_A_COUNTER =
  /\b(?:best|max|min|per|every|warm ?up|last|remaining|left|size|skipped|nan|accum\w*|micro|time)\b/;

export const namesEpoch = (words: string): boolean =>
  EPOCH.test(words) && !NOT_A_COUNTER.test(words) && !/\b(?:num|n|total|start) epochs?$/.test(words);

/** Where a line has several counters that rise, the one with the lowest priority number is the step. */
export const COUNTER_PRIORITY = { global: 0, step: 1, bar: 2, batch: 3, unnamed: 4, other: 5, unknown: 6 } as const;

// biome-ignore format: one row per priority
const COUNTERS: readonly [RegExp, number][] = [
  [/\b(?:(?:global|glob|g|acc|total|tot|overall) ?(?:steps?|iters?|iterations?|it)|num updates|n updates)$/, COUNTER_PRIORITY.global],
  [/\b(?:steps?|stp|iters?|iterations?|itr|ite|it|updates?)(?: (?:num|no|number|idx|index|id|count))?$|迭代|步/, COUNTER_PRIORITY.step],
  [/\b(?:batch|batches|mini ?batch|idx)(?: (?:num|no|number|idx|index|id))?$|^[bi]$|批/, COUNTER_PRIORITY.batch],
  [/\b(?:episodes?|rounds?|generation|timesteps|frames|kimg|tick)$/, COUNTER_PRIORITY.other],
];

export const counterPriorityOf = (words: string): number | undefined =>
  NOT_A_COUNTER.test(words) ? undefined : COUNTERS.find(([pattern]) => pattern.test(words))?.[1];

const LOSS = /loss(?!y|less)|^trl$|损失/;
/** These hold the word, and are settings or remarks: `min_loss`, `LOSS_WEIGHT`, `val_loss improved from`. */
const LOSS_REMARK =
  /\b(?:best|min|minimum|max|lowest|prev\w*|old|weights?|lambda|coef\w*|factor|ratio|threshold|improv\w+|decreas\w+|increas\w+|from|to|type|std|var|delta|diff)\b/;
const NOT_A_LOSS = /\b(?:scal\w+|time|ppl)\b/;
const FILLER =
  /\b(?:train(?:ing)?|trn|tr|t|total|tot|all|sum|overall|avg|ave|average|averaged|mean|cur|curr|current|running|smooth(?:ed)?|step|iter|batch|mini ?batch|epoch|reduced|lm|the|so far|value|on|set|for|this)\b/g;
const OTHER_LOSS_NAMES =
  /^(?:cost|nll|cross ?entropy|xent|ce|bce|mse|obj|objective|criterion|elbo|nelbo|l|l \w+(?: \w+)?|ls|err|error)$/;

/** Lowest first: the whole loss, one of its parts, and a name such as `cost` that may or may not be a loss. */
export const LOSS_PRIORITY = { whole: 0, part: 1, vague: 2 } as const;

/** Undefined for a name that is no loss. */
export function lossPriorityOf(words: string): number | undefined {
  const rest = words.replace(EVALUATION, (word) => (word.endsWith('loss') ? 'loss' : '')).replace(FILLER, '');
  // `train: 2.31 | val: 2.40`
  const isBareSplit = !words.includes(' ') && rest.trim() === '' && splitIn(words) !== undefined;
  if (!LOSS.test(words)) return isBareSplit || OTHER_LOSS_NAMES.test(rest.trim()) ? LOSS_PRIORITY.vague : undefined;
  if (NOT_A_LOSS.test(words)) return undefined;
  const isWhole = /^(?:(?:train|total|avg|mean)?loss(?:es)?(?: +loss)?|(?:训练|平均|总)?损失值?)$/.test(rest.trim());
  return isWhole ? LOSS_PRIORITY.whole : LOSS_PRIORITY.part;
}

export const namesRank = (words: string): boolean =>
  /^(?:(?:global|local) )?rank$|^(?:gpu|worker|process)(?: id)?$/.test(words);

/** Numbers that are not worth a series. */
export const isNoMetric = (words: string): boolean =>
  (LOSS.test(words) && LOSS_REMARK.test(words)) ||
  /\b(?:eta|etc|remain\w*|left|v num|best|pid|line|lineno|shape|cuda|device)\b|\bpy$|最[优佳]/.test(words);

export const namesTime = (words: string): boolean =>
  /\b(?:time|elapsed|took|duration|dt|walltime)\b|[耗用]时/.test(words);

/** Enough to take a line with no loss for a line of training. */
export const namesScoreOrRate = (words: string): boolean =>
  /\b(?:acc\w*|prec\w*|top ?\d\w*|f1|auc|m ?ap\w*|m?iou|dice|bleu|ppl|perplexity|bp[bc]|psnr|ssim|[wc]er|r?mse|mae|err\w*|rew\w*|return|lr|learning ?rate)\b|准确率/.test(
    words,
  );

/** The training's own time, as in `Time elapsed: 4.57 min`, rather than that of saving or loading something. */
export const namesTrainingTime = (words: string): boolean =>
  words
    .replace(FILLER, '')
    .replace(/\b(?:time|timer|elapsed|took|taken|used|cost|speed|duration|per|spent|in|s|secs?)\b|[耗用]时/g, '')
    .trim() === '';
