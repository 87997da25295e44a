// A row's wall time. A column named like a time may instead hold durations, as Ultralytics' `time` does.
import type { Sink } from '../../model/sink.ts';
import { type DateOrder, fromDayNumber, fromUnixTime, readDate } from '../framing/dates.ts';
import type { Column, Row } from './column.ts';
import type { Layout } from './layout.ts';
import { type Place, quote, report } from './numbered-lines.ts';

/** The years 2015 to 2049, as a spreadsheet counts days. */
const [FIRST_DAY, LAST_DAY] = [42_005, 54_789];

export class WallClock {
  private order?: DateOrder;
  private hasReportedOrder = false;
  private readonly onlyZeros = new Set<Column>();

  constructor(private readonly sink: Sink) {}

  /** NaN when unknown. */
  read({ columns, times }: Layout, { values, texts }: Row, place: Place): number {
    let wallSec = Number.NaN;
    for (const at of times) {
      const column = columns[at]!;
      const text = texts[at];
      if (text === '') continue;
      const sec = text === undefined ? this.fromNumber(column, values[at]!, place) : this.fromText(column, text, place);
      if (Number.isNaN(wallSec)) wallSec = sec;
    }
    return wallSec;
  }

  private fromNumber(column: Column, value: number, place: Place): number {
    if (!Number.isFinite(value)) return Number.NaN;
    // A first 0 may begin a count of seconds, or stand for a time that was not known yet.
    if (value !== 0 && this.onlyZeros.delete(column)) column.holds = undefined;
    if (value === 0 && column.holds === undefined) this.onlyZeros.add(column);
    column.holds ??= this.judge(column, value, place);
    if (column.holds === 'day numbers') return fromDayNumber(value);
    return column.holds === 'wall times' ? fromUnixTime(value) : Number.NaN;
  }

  private judge({ name, meaning }: Column, first: number, place: Place): Column['holds'] {
    if (!Number.isNaN(fromUnixTime(first))) return 'wall times';
    const mayBeDay = first >= FIRST_DAY && first < LAST_DAY;
    if (meaning.isDate) return mayBeDay && !Number.isInteger(first) ? 'day numbers' : 'unknown';
    if (!mayBeDay || !/stamp/i.test(name)) return 'durations';
    const doubt = `${first} in ${quote(name)} may be seconds or a spreadsheet's day number`;
    report(this.sink, place, `${doubt}, so times are unknown; save dates as 2024-01-31 10:00:00`);
    return 'unknown';
  }

  private fromText(column: Column, text: string, place: Place): number {
    const dayFirst = readDate(text, 'day first');
    const monthFirst = /^\d{4}/.test(text) ? dayFirst : readDate(text, 'month first');
    if (dayFirst === undefined && monthFirst === undefined) return this.unreadable(column, text, place);
    column.holds ??= 'wall times';
    if (Object.is(dayFirst, monthFirst)) return dayFirst!;
    if (dayFirst === undefined || monthFirst === undefined) {
      this.order = dayFirst === undefined ? 'month first' : 'day first';
    }
    if (this.order) return this.order === 'day first' ? dayFirst! : monthFirst!;
    if (!this.hasReportedOrder) {
      const doubt = `${quote(text)} may have its day or its month first`;
      report(this.sink, place, `${doubt}, so such times are unknown; save dates as 2024-01-31 10:00:00`);
    }
    this.hasReportedOrder = true;
    return Number.NaN;
  }

  /** A bare time of day or "0:01:23" is ordinary in a healthy file. Something with a year in it was meant as a date. */
  private unreadable(column: Column, text: string, place: Place): number {
    const isDamage = column.holds !== undefined || /\b20\d\d\b/.test(text);
    if (isDamage && column.textCount++ === 0) {
      report(this.sink, place, `${quote(text)} in ${quote(column.name)} cannot be read as a time`);
    }
    return Number.NaN;
  }
}
