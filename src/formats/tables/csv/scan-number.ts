// Reads a plain decimal number in place, to the very double that `Number` would give.

const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Digits are gathered nine at a time, since 32-bit arithmetic is the fastest. */
const ROOM_FOR_A_DIGIT = 1e8;
const MOST_EXTRA_DIGITS = 9;
const SPLITTER = 2 ** 27 + 1;

/** The rounding error of `a * b`, by Dekker's exact product. */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** `(lead * scale + extra) / divisor` in double the precision; NaN when it is too near a tie to round. */
function divideWide(lead: number, scale: number, extra: number, divisor: number): number {
  const high = lead * scale + extra;
  if (high <= Number.MAX_SAFE_INTEGER) return high / divisor;
  const low = extra - (high - lead * scale) + productError(lead, scale);
  const quotient = high / divisor;
  const remainder = high - quotient * divisor - productError(quotient, divisor);
  const correction = (remainder + low) / divisor;
  const value = quotient + correction * (1 + 1e-9);
  return value === quotient + correction * (1 - 1e-9) ? value : Number.NaN;
}

/**
 * The value of the digits of `lead` followed by the `extraDigits` digits of `extra`, with `decimals` places after the
 * point. NaN where it cannot be worked out exactly, and `Number` must be used.
 */
export function decimalValue(lead: number, extra: number, extraDigits: number, decimals: number): number {
  const isInRange = decimals >= 0 && decimals < POWERS.length && extraDigits <= MOST_EXTRA_DIGITS;
  return isInRange ? divideWide(lead, POWERS[extraDigits]!, extra, POWERS[decimals]!) : Number.NaN;
}

/**
 * Stores the number that starts at `from` in `values[index]` and returns where it ends, or -1 if there is none.
 * `mark` is the code of the decimal mark.
 */
export function scanNumber(text: string, from: number, mark: number, values: number[], index: number): number {
  const { length } = text;
  const start = text.charCodeAt(from) === 45 ? from + 1 : from;
  let at = start;
  let markAt = -1;
  let lead = 0;
  let extra = 0;
  let extraDigits = 0;
  for (; at < length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) {
      if (digit + 48 !== mark || markAt >= 0) break;
      markAt = at;
    } else if (lead < ROOM_FOR_A_DIGIT) lead = (lead * 10 + digit) | 0;
    else {
      extra = (extra * 10 + digit) | 0;
      extraDigits++;
    }
  }
  if (at - start === (markAt < 0 ? 0 : 1)) return -1;

  let decimals = markAt < 0 ? 0 : at - markAt - 1;
  if (at + 1 < length && (text.charCodeAt(at) | 32) === 101) {
    const sign = text.charCodeAt(++at);
    if (sign === 45 || sign === 43) at++;
    const exponentAt = at;
    let exponent = 0;
    for (; at < length; at++) {
      const digit = text.charCodeAt(at) - 48;
      if (digit < 0 || digit > 9) break;
      exponent = exponent * 10 + digit;
    }
    if (at === exponentAt) return -1;
    decimals += sign === 45 ? exponent : -exponent;
  }

  let size = decimalValue(lead, extra, extraDigits, decimals);
  if (Number.isNaN(size)) size = Number(mark === 44 ? text.slice(start, at).replace(',', '.') : text.slice(start, at));
  values[index] = start === from ? size : -size;
  return at;
}
