// Numbers and times as programs print them.

const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const NON_FINITE = /^([-+]?)(?:(nan)|inf(?:inity)?)$/i;

/** Undefined for anything but a whole, plain number. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (GROUPED.test(text)) return Number(text.replaceAll(',', ''));
  const match = NON_FINITE.exec(text);
  if (!match) return undefined;
  return match[2] ? Number.NaN : Number(`${match[1]}Infinity`);
}

const DATE_TIME = /(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9}))?(Z|[+-]\d\d:?\d\d)?/;

/** The first date and time in `text` as Unix seconds, or NaN. Without a zone it is taken as local. */
export function parseTime(text: string): number {
  const match = DATE_TIME.exec(text);
  if (!match) return Number.NaN;
  const [, year, month, day, time, fraction = '0', zone = ''] = match;
  return Date.parse(`${year}-${month}-${day}T${time}${zone}`) / 1000 + Number(`0.${fraction}`);
}
