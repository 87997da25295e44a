/** Keeps pattern matching cheap whatever a log holds. */
const LONGEST_NAME = 256;

/** `train/gradNorm_2` becomes `train grad norm 2`, so that one pattern covers every spelling. */
export function spellOut(name: string): string {
  return name
    .slice(0, LONGEST_NAME)
    .replace(/([a-z]{2})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

const EVALUATION_WORD = /\b(val|valid(at\w+)?|eval(uat\w+|s)?|test(s|ing|set)?)\d*\b/;

export function namesEvaluation(name: string): boolean {
  return EVALUATION_WORD.test(spellOut(name));
}
