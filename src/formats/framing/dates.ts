// The date parser of every format. A time without a zone is local time.
// `Date.parse` is no use here: it guesses at 01/02/2024, finds a date in "run 1", and keeps only milliseconds.

export type DateOrder = 'day first' | 'month first';

const LONGEST_DATE = 64;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
/** `15:04`, `3:04:05 pm`, `15:04:05,123` or `15:04:05.123456+02:00`, in lower case. */
const CLOCK =
  /(?:^|[ t_])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?((?:z|utc|gmt)?(?:[-+]\d\d:?(?:\d\d)?)?)(?= |$)/;
/** How programs write a date: `2024-01-31 15:04:05,123` or `2024-01-31T15:04:05.123456Z`. */
const YEAR_FIRST = /(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?(Z|[+-]\d\d:?\d\d)?/;
/** As in file names: 20240131-100000 and 2024-01-31_10-00-00. */
const COMPACT = /^(\d{4})-?(\d\d)-?(\d\d)[-_t ](\d\d)-?(\d\d)-?(\d\d)(z?)$/;

/** The years 2001 to 2099. Outside them a number is no Unix time. */
const [FIRST_SEC, LAST_SEC] = [1e9, 4.1e9];

type Day = [year: number, monthIndex: number, day: number];

/** The digits after the decimal point are kept apart, since a double cannot hold a date's nanoseconds. */
interface Instant {
  wholeSec: number;
  fraction: string;
}

/**
 * The whole of `text` as Unix seconds. NaN for a day without a time, which is too coarse to be of use, and undefined
 * for anything that is no date in that `order`.
 */
export function readDate(text: string, order: DateOrder): number | undefined {
  const instant = parseDate(text, order);
  return instant && secondsOf(instant);
}

/** The whole of `text` as Unix nanoseconds, for spans that are shorter than a millisecond. */
export function readDateNs(text: unknown): bigint | undefined {
  const instant = typeof text === 'string' ? parseDate(text, 'day first') : undefined;
  if (!instant || Number.isNaN(instant.wholeSec)) return undefined;
  return BigInt(instant.wholeSec) * 1_000_000_000n + BigInt(instant.fraction.slice(0, 9).padEnd(9, '0'));
}

/** The first year-first date within a line, such as `[2024-01-31 15:04:05] iteration 10`, as Unix seconds; or NaN. */
export function findDate(line: string): number {
  const match = YEAR_FIRST.exec(line);
  const instant = match && fromYearFirst(match);
  return instant ? secondsOf(instant) : Number.NaN;
}

const secondsOf = ({ wholeSec, fraction }: Instant): number => wholeSec + Number(`0.${fraction}`);

function parseDate(text: string, order: DateOrder): Instant | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const usual = YEAR_FIRST.exec(text);
  if (usual?.[0] === text) return fromYearFirst(usual);

  const plain = text.toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '').replace(COMPACT, '$1-$2-$3 $4:$5:$6$7');
  const clock = CLOCK.exec(plain);
  const day = readDay(clock ? plain.replace(clock[0], ' ') : plain, order);
  if (!clock) return day && { wholeSec: Number.NaN, fraction: '' };
  const [, hours, minute, second = '0', fraction, half, zone] = clock;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  return day && instantOf(day, [hour, Number(minute), Number(second)], fraction, zone);
}

function fromYearFirst([, year, month, date, hour, minute, second, fraction, zone]: string[]): Instant | undefined {
  const day = calendarDay(Number(year), Number(month), Number(date));
  return day && instantOf(day, [Number(hour), Number(minute), Number(second)], fraction, zone);
}

function instantOf(day: Day, clock: [number, number, number], fraction = '', zone = ''): Instant | undefined {
  const [hour, minute, second] = clock;
  if (hour > 23 || minute > 59 || second > 60) return undefined;
  if (zone === '') return { wholeSec: new Date(...day, ...clock).getTime() / 1000, fraction };
  const [, sign, hours = 0, minutes = 0] = /([-+])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  const aheadMinutes = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return { wholeSec: Date.UTC(...day, hour, minute - aheadMinutes, second) / 1000, fraction };
}

/** `2024-01-31`, `31.01.2024`, `1/31/24` or `jan 31, 2024`. */
function readDay(text: string, order: DateOrder): Day | undefined {
  const parts = text.split(/[-/., ]+/).filter((part) => part !== '');
  if (parts.length !== 3) return undefined;
  const monthAt = parts.findIndex((part) => MONTHS.includes(part.slice(0, 3)));
  const numbers = parts.map((part, at) => (at === monthAt ? MONTHS.indexOf(part.slice(0, 3)) + 1 : Number(part)));
  const [a, b, c] = numbers as [number, number, number];
  // No country writes the month first with dots.
  const isDayFirst = monthAt < 0 ? order === 'day first' || text.includes('.') : monthAt === 1;
  const [year, month, day] = a > 31 ? [a, b, c] : isDayFirst ? [c, b, a] : [c, a, b];
  return calendarDay(year < 100 ? 2000 + year : year, month, day);
}

/** Undefined for a day such as February 30. */
function calendarDay(year: number, month: number, day: number): Day | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? [year, month - 1, day] : undefined;
}

/** A Unix time in seconds, milliseconds, microseconds or nanoseconds, as seconds. NaN for any other number. */
export function fromUnixTime(value: number): number {
  for (let perSec = 1; perSec <= 1e9; perSec *= 1000) {
    if (value >= FIRST_SEC * perSec && value < LAST_SEC * perSec) return value / perSec;
  }
  return Number.NaN;
}

/** A spreadsheet's count of days since 1899-12-30, in local time. */
export function fromDayNumber(days: number): number {
  return new Date(1899, 11, 30 + Math.floor(days), 0, 0, 0, Math.round((days % 1) * 86_400_000)).getTime() / 1000;
}
