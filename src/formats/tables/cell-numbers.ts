// A table's cells: missing values, and numbers as spreadsheets and people write them, made plain for `parseNumber`.
import { parseNumber } from '../framing/numbers.ts';

export type DecimalMark = '.' | ',';

/** A step with its total: `10/438`. */
export const STEP_OF_TOTAL = /^(\d+) ?\/ ?(\d+)$/;

const LONGEST_NUMBER = 400;

const MISSING = /^(na|n\/a|n\.a\.|#n\/a|<na>|nat|null|none|nil|missing|undefined|\\n|[-–—]+|\?|\.)?$/i;
// Microsoft's C library prints 1.#QNAN, 1.#IND and 1.#INF; YAML has .nan and .inf.
const NOT_A_NUMBER = /^(\.nan|\.?nan\(ind\)|1\.#(qnan|snan|ind)0*)$/i;
const INFINITE = /^(\.inf|∞|1\.#inf0*)$/i;
/** What `str` makes of a PyTorch, TensorFlow, NumPy or JAX scalar. */
const WRAPPED = /^(?:tensor|tf\.Tensor|(?:np|numpy)\.\w+|array|Array)\(\[?([^,()[\]]+)\]?(?:, ?\w+=.*)?\)$/;

/** The thousands of `1 234.5` or `1.234,5`. U+FFFD is a no-break space or an apostrophe that was saved as Windows-1252. */
const THOUSANDS = {
  '.': /^[1-9]\d{0,2}([, '’_\ufffd])\d{3}(?:\1\d{3})*(?=(?:\.\d*)?$)/,
  ',': /^[1-9]\d{0,2}([. '’_\ufffd])\d{3}(?:\1\d{3})*(?=(?:,\d+)?$)/,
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
  const number = isPercentage ? text.slice(0, -1).trimEnd() : text;
  const ungrouped = number.replace(THOUSANDS[mark], (digits) => digits.replace(/\D/g, ''));
  if (/^[-+]/.test(ungrouped) || (mark === ',' && ungrouped.includes('.'))) return undefined;
  const size = parseNumber(mark === ',' ? ungrouped.replace(/,(?=\d)/, '.') : ungrouped);
  return isPercentage && size !== undefined && Number.isFinite(size) ? hundredthOf(size) : size;
}

/** Moves the decimal point, since 1.1 / 100 is 0.011000000000000001. */
function hundredthOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) - 2}`);
}
