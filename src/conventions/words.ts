/** Keeps pattern matching cheap whatever a log holds. */
const LONGEST_NAME = 256;

const MOST_REMEMBERED = 4096;

/** The same few names come up in every rank, at every look. */
export function remembered<Result>(meaningOf: (name: string) => Result): (name: string) => Result {
  const known = new Map<string, Result>();
  return (name) => {
    if (name.length > LONGEST_NAME) return meaningOf(name);
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(name)) known.set(name, meaningOf(name));
    return known.get(name)!;
  };
}

/** `train/gradNorm_2` becomes `train grad norm 2`, so that one pattern covers every spelling. */
export const spellOut = remembered((name) =>
  name
    .slice(0, LONGEST_NAME)
    .replace(/([a-z]{2})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim(),
);

const EVALUATION_WORD = /\b(val|valid(at\w+)?|eval(uat\w+|s)?|test(s|ing|set)?)\d*\b/;

export const namesEvaluation = remembered((name) => EVALUATION_WORD.test(spellOut(name)));

/** What a metric's training and evaluation curves have in common: `val_loss` and `train/loss_step` are both `loss`. */
export function withoutSplit(name: string): string {
  return spellOut(name)
    .split(' ')
    .filter((word) => !EVALUATION_WORD.test(word) && !/^(train(ing)?|step)$/.test(word))
    .join(' ');
}
