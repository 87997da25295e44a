// Numbers and missing values, as programs, spreadsheets and people spell them.

export type DecimalMark = '.' | ',';

const LONGEST_NUMBER = 400;

const MISSING = /^(na|n\/a|n\.a\.|#n\/a|<na>|nat|null|none|nil|missing|undefined|\\n|[-–—]+|\?|\.)?$/i;
// Microsoft's C library prints 1.#QNAN, 1.#IND and 1.#INF; YAML has .nan and .inf.
const NOT_A_NUMBER = /^(\.?nan(\(ind\))?|1\.#(qnan|snan|ind)0*)$/i;
const INFINITE = /^(\.?inf|infinity|∞|1\.#inf0*)$/i;
/** What `str` makes of a PyTorch, TensorFlow, NumPy or JAX scalar. */
const WRAPPED = /^(?:tensor|tf\.Tensor|(?:np|numpy)\.\w+|array|Array)\(\[?([^,()[\]]+)\]?(?:, ?\w+=.*)?\)$/;

const SPELLINGS = {
  '.': /^(?:(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,4}))?|([1-9]\d{0,2}([, '’_])\d{3}(?:\5\d{3})*)(?:\.(\d*))?)$/i,
  ',': /^(?:(\d*)(?:,(\d+))?(?:e([-+]?\d{1,4}))?|([1-9]\d{0,2}([. '’_])\d{3}(?:\5\d{3})*)(?:,(\d+))?)$/i,
};

export const isMissing = (text: string): boolean => MISSING.test(text);

/** The value of trimmed text in a file whose decimal mark is `mark`; undefined if it is no number there. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  // NFKC turns full-width digits and no-break spaces into plain ones, but would also make 10² into 102.
  const plain = text.replace(/[\u00a0\u2009\u202f\uff01-\uff5e]/g, (char) => char.normalize('NFKC'));
  const signed = (WRAPPED.exec(plain)?.[1] ?? plain).replace(/[−–]/g, '-').replace(/^'/, '');
  const negated = /^-(.+)$|^(.+)-$|^\((.+)\)$/.exec(signed);
  const size = readSize(negated ? (negated[1] ?? negated[2] ?? negated[3]!) : signed.replace(/^\+/, ''), mark);
  return negated && size !== undefined ? -size : size;
}

export const isNumber = (text: string): boolean => (readNumber(text, '.') ?? readNumber(text, ',')) !== undefined;

function readSize(text: string, mark: DecimalMark): number | undefined {
  if (NOT_A_NUMBER.test(text)) return Number.NaN;
  if (INFINITE.test(text)) return Infinity;
  const isPercentage = text.endsWith('%');
  const match = SPELLINGS[mark].exec(isPercentage ? text.slice(0, -1).trimEnd() : text);
  if (!match) return undefined;
  const whole = match[1] ?? match[4]!.replace(/\D/g, '');
  const fraction = match[2] ?? match[6] ?? '';
  if (whole === '' && fraction === '') return undefined;
  return Number(`${whole}.${fraction}e${Number(match[3] ?? 0) - (isPercentage ? 2 : 0)}`);
}
