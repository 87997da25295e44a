// The time that a logger put before a line.
import { findDate, readDate } from '../../framing/dates.ts';

const DAY_SEC = 86_400;
const SEARCHED_CHARS = 90;
const TIME = /(\d{1,2}):(\d\d):(\d\d)(?:[.,](\d{1,9}))?/;
/** `2024-01-31 15:04:05,123`, with a zone or without. */
const YEAR_FIRST = new RegExp(`(\\d{4}[-/]\\d\\d[-/]\\d\\d)[T _]${TIME.source}(Z|[+-]\\d\\d:?\\d\\d)?`);
/** `Tue Aug  9 12:21:42 2022` */
const CTIME = /[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d \d{4}/;
/** `[11/19 08:55:34]`, `I0429 20:20:04.2876`, `05/12/2024 14:43:30`, `[Mar 29, 16:34:28]`, `INFO 05:33:43.826`. */
const WITHOUT_YEAR = new RegExp(
  `^[\\s[(<]*(?:(?:[IWE]|INFO|DEBUG|WARN\\w*)[\\s:|[\\]-]*)?((?:[A-Z][a-z]{2},? ){0,2}\\d[\\d/.,-]{0,9}(?: [A-Z][a-z]{2} \\d{4})?[ _-]{1,2})?${TIME.source}(?: ([AP])M)?`,
);
/** Words before a time that is still to come, and so is not the line's. */
const FORECAST = /(?:eta|finish|end|done|complet)[\w\s:=]{0,12}$/i;

export class LineClock {
  /** Of the line that was last taken; NaN if it had none. */
  wallSec = Number.NaN;
  private hour?: { text: string; startSec: number };
  private day?: { text: string | undefined; startSec: number; lastSec: number };

  /** Returns the line without its time. */
  take(text: string): string {
    this.wallSec = Number.NaN;
    const head = text.length > SEARCHED_CHARS ? text.slice(0, SEARCHED_CHARS) : text;
    const match = TIME.test(head) ? (this.takeDate(head) ?? this.takeTimeOfDay(head)) : undefined;
    return match ? `${text.slice(0, match.index)}|${text.slice(match.index + match[0].length)}` : text;
  }

  private takeDate(head: string): RegExpExecArray | undefined {
    const match = YEAR_FIRST.exec(head) ?? CTIME.exec(head);
    if (!match || (match.index > 0 && FORECAST.test(head.slice(0, match.index)))) return undefined;
    const [whole, day, hour, minute, second, fraction = '', zone = ''] = match;
    if (day === undefined) this.wallSec = readDate(whole, 'month first') ?? Number.NaN;
    else {
      // Local time is slow to work out, so it is done once an hour.
      const text = `${day} ${hour!.padStart(2, '0')}:00:00${zone}`;
      if (this.hour?.text !== text) this.hour = { text, startSec: findDate(text) };
      this.wallSec = this.hour.startSec + 60 * Number(minute) + Number(`${second}.${fraction}`);
    }
    return match;
  }

  /** 05/12 is May or December, so such times count from the log's first midnight, and are good for differences only. */
  private takeTimeOfDay(head: string): RegExpExecArray | undefined {
    const match = WITHOUT_YEAR.exec(head);
    if (!match) return undefined;
    const [, date, hours, minute, second, fraction = '', half] = match;
    const hour = half ? (Number(hours) % 12) + (half === 'P' ? 12 : 0) : Number(hours);
    const sec = 3600 * hour + 60 * Number(minute) + Number(`${second}.${fraction}`);
    const { day } = this;
    // Lines of several ranks can be a little out of order.
    const isNextDay = day !== undefined && (date === undefined ? sec < day.lastSec - DAY_SEC / 4 : date !== day.text);
    this.day = { text: date, startSec: (day?.startSec ?? 0) + (isNextDay ? DAY_SEC : 0), lastSec: sec };
    this.wallSec = this.day.startSec + sec;
    return match;
  }
}
