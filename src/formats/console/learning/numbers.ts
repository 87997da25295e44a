// Cuts a printed line into its numbers and the text between them.
import { clockSeconds, parseNumber } from '../../framing/numbers.ts';

/** Digits are part of a name in `top1`, `Acc@5`, `top-1` and `v1.2`, but not in `epoch66` or `loss0.35`. */
const START =
  /(?:(?<![\w@.]|\w-)|(?<=\b(?:epoch|ep|step|iter|iteration|batch)[-_]?|(?<![\w.])e)(?=\d)|(?<=loss)(?=\d+\.\d))/;
const CLOCK = /\d+(?::[0-5]\d){1,2}(?:\.\d+)?(?![\d/])/;
const DECIMAL = /[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+(?![\d,]?\d)|\d+)(?:\.\d+)?(?:e[-+]?\d{1,3}(?!\d))?/;
const NON_FINITE = /[-+]?(?:nan|inf|infinity)(?![\w:])/;
const NUMBER = new RegExp(`${START.source}(${CLOCK.source}|${DECIMAL.source}|${NON_FINITE.source})`, 'i');

/** Texts and numbers in turn, with a text first and last. */
export const splitAtNumbers = (text: string): string[] => text.split(NUMBER);

/** A clock, such as `1:28:53`, gives its seconds. */
export function valueOfNumber(printed: string): number {
  const value = Number(printed);
  if (!Number.isNaN(value)) return value;
  if (printed.includes(':')) return clockSeconds(printed);
  return parseNumber(printed) ?? Number.NaN;
}
