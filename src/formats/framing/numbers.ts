// The number parser of every text format. A table's cell is first rid of what a spreadsheet adds: tables/cell-numbers.ts.

/** A longer exponent is a hash, such as 12e45678. */
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,4})?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const NON_FINITE = /^([-+]?)(?:(nan)|inf(?:inity)?)$/i;

/** `2.5`, `-1e-05`, `12,288`, `nan` or `-inf`. Undefined unless the whole text is one number. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (GROUPED.test(text)) return Number(text.replaceAll(',', ''));
  const match = NON_FINITE.exec(text);
  if (!match) return undefined;
  return match[2] ? Number.NaN : Number(`${match[1]}Infinity`);
}

/** `1:28:53`, `28:53` or `53.5` as seconds. */
export const clockSeconds = (text: string): number => text.split(':').reduce((sec, part) => sec * 60 + Number(part), 0);
