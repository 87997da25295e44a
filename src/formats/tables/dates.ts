// Dates with a time of day. `Date.parse` is no use here: it guesses at 01/02/2024 and finds a date in "run 1".

export type DateOrder = 'day first' | 'month first';

const LONGEST_DATE = 64;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const CLOCK =
  /(?:^|[ t_])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:(z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?)(?= |$)/;
/** As in file names: 20240131-100000 and 2024-01-31_10-00-00. */
const COMPACT = /^(\d{4})-?(\d\d)-?(\d\d)[-_t ](\d\d)-?(\d\d)-?(\d\d)(z?)$/;

/**
 * Unix seconds, taking a time without a zone as local. NaN for a day without a time, which is too coarse to be of use,
 * and undefined for anything that is no date in that `order`.
 */
export function readDate(text: string, order: DateOrder): number | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const plain = text.toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '').replace(COMPACT, '$1-$2-$3 $4:$5:$6$7');
  const clock = CLOCK.exec(plain);
  const day = readDay(clock ? plain.replace(clock[0], ' ') : plain, order);
  if (!clock) return day && Number.NaN;
  if (!day) return undefined;

  const [, hours, minutes, seconds = '0', half, zone, sign, zoneHours, zoneMinutes] = clock;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const [minute, second] = [Number(minutes), Number(seconds.replace(',', '.'))];
  if (hour > 23 || minute > 59 || second >= 61) return undefined;
  if (!zone && !sign) return new Date(...day, hour, minute).getTime() / 1000 + second;
  const aheadMinutes = (sign === '-' ? -1 : 1) * (Number(zoneHours ?? 0) * 60 + Number(zoneMinutes ?? 0));
  return Date.UTC(...day, hour, minute - aheadMinutes) / 1000 + second;
}

function readDay(text: string, order: DateOrder): [year: number, monthIndex: number, day: number] | undefined {
  const parts = text.split(/[-/., ]+/).filter((part) => part !== '');
  if (parts.length !== 3) return undefined;
  const monthAt = parts.findIndex((part) => MONTHS.includes(part.slice(0, 3)));
  const numbers = parts.map((part, at) => (at === monthAt ? MONTHS.indexOf(part.slice(0, 3)) + 1 : Number(part)));
  const [a, b, c] = numbers as [number, number, number];
  // No country writes the month first with dots.
  const isDayFirst = monthAt < 0 ? order === 'day first' || text.includes('.') : monthAt === 1;
  const [year, month, day] = a > 31 ? [a, b, c] : isDayFirst ? [c, b, a] : [c, a, b];
  const fullYear = year < 100 ? 2000 + year : year;
  const date = new Date(Date.UTC(fullYear, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? [fullYear, month - 1, day] : undefined;
}

/** A spreadsheet's count of days since 1899-12-30, in local time. */
export function fromDayNumber(days: number): number {
  return new Date(1899, 11, 30 + Math.floor(days), 0, 0, 0, Math.round((days % 1) * 86_400_000)).getTime() / 1000;
}
