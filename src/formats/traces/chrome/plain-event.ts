// Nearly all of a trace is starts and ends of spans in one plain form, which is read here straight from its bytes:
// {"ph":"B","name":"data_loading","ts":1798170760000150,"pid":4242,"tid":1,"args":{"step":7}}
// The members may come in any order. Anything else is left to the JSON parser.
import { BYTE } from './object-end.ts';

const { quote, comma, colon, closeObject } = BYTE;
const wordOf = (text: string): number => Buffer.from(text).readInt32LE();
const [PH, NAME, TS, PID, TID, ARGS] = ['ph":', 'name', 'ts":', 'pid"', 'tid"', 'args'].map(wordOf);
const [NAME_END, ARGS_END, STEP, KIND_MASK] = [wordOf('e":"'), wordOf('":{"'), wordOf('step'), 0xff_ffff];
const [BEGIN, END] = [wordOf('"B"\0'), wordOf('"E"\0')];
/** The most that is looked at from the start of a member, before its value: `"args":{"step":`. */
const LONGEST_KEY = 15;
const ZERO = 0x30;
/** Printable ASCII without escapes. */
const PLAIN_NAME = /^[ -[\]-~]*$/;
const LONGEST_NAME = 256;
const MOST_NAMES = 1024;

export const NOT_PLAIN = -1;
/** For a number that the event lacks. */
export const ABSENT = -1;

class Name {
  next: Name = this;
  private readonly words: Int32Array;

  constructor(readonly text: string) {
    this.words = Int32Array.from({ length: text.length >> 2 }, (_, at) => wordOf(text.slice(4 * at)));
  }

  isAt(bytes: Buffer, view: DataView, start: number): boolean {
    const { text, words } = this;
    if (start + text.length >= bytes.length || bytes[start + text.length] !== quote) return false;
    for (let at = 0; at < words.length; at++) if (view.getInt32(start + 4 * at, true) !== words[at]) return false;
    for (let at = 4 * words.length; at < text.length; at++) if (bytes[start + at] !== text.charCodeAt(at)) return false;
    return true;
  }
}

const names = new Map<string, Name>();

export class PlainEvent {
  isBegin = false;
  name = '';
  // `micros` and `number` start as fractions, so that V8 stores them as doubles.
  micros = 0.5;
  pid = 0;
  tid = 0;
  step = ABSENT;
  private number = 0.5;
  private previous = new Name('');

  /** `start` is at an opening brace. Returns the position past the closing one, or NOT_PLAIN. */
  read(bytes: Buffer, view: DataView, start: number): number {
    let kind = 0;
    let hasName = false;
    let at = start;
    this.micros = this.pid = this.tid = this.step = ABSENT;
    do {
      at++;
      if (at + LONGEST_KEY >= bytes.length || bytes[at] !== quote) return NOT_PLAIN;
      const key = view.getInt32(at + 1, true);
      if (key === PH) {
        kind = view.getInt32(at + 5, true) & KIND_MASK;
        if (kind !== BEGIN && kind !== END) return NOT_PLAIN;
        at += 8;
      } else if (key === TS) {
        at = this.wholeNumber(bytes, view, at + 5);
        this.micros = this.number;
      } else if ((key === PID || key === TID) && bytes[at + 5] === colon) {
        at = this.wholeNumber(bytes, view, at + 6);
        if (key === PID) this.pid = this.number;
        else this.tid = this.number;
      } else if (key === NAME && view.getInt32(at + 4, true) === NAME_END) {
        at = this.plainName(bytes, view, at + 8);
        hasName = true;
      } else if (key === ARGS && view.getInt32(at + 5, true) === ARGS_END && view.getInt32(at + 9, true) === STEP) {
        if (bytes[at + 13] !== quote || bytes[at + 14] !== colon) return NOT_PLAIN;
        at = this.wholeNumber(bytes, view, at + 15);
        if (at === NOT_PLAIN || bytes[at++] !== closeObject) return NOT_PLAIN;
        this.step = this.number;
      } else return NOT_PLAIN;
    } while (at !== NOT_PLAIN && bytes[at] === comma);
    this.isBegin = kind === BEGIN;
    const isWhole = (this.isBegin ? hasName : kind === END) && Math.min(this.micros, this.pid, this.tid) !== ABSENT;
    return isWhole && at !== NOT_PLAIN && bytes[at] === closeObject ? at + 1 : NOT_PLAIN;
  }

  /** Of up to 16 digits, taken four at a time where they can be. */
  private wholeNumber(bytes: Buffer, view: DataView, start: number): number {
    const end = Math.min(bytes.length - 1, start + 16);
    let number = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const digits = view.getInt32(at, true) ^ 0x30303030;
      if (((digits | (digits + 0x06060606)) & 0xf0f0f0f0) !== 0) break;
      const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
      number = number * 10_000 + ((pairs & 0xff) * 100 + (pairs >>> 16));
    }
    for (; at < end; at++) {
      const digit = bytes[at]! ^ ZERO;
      if (digit > 9) break;
      number = number * 10 + digit;
    }
    this.number = number;
    const hasLeadingZero = bytes[start] === ZERO && at > start + 1;
    return at === start || hasLeadingZero || number > Number.MAX_SAFE_INTEGER ? NOT_PLAIN : at;
  }

  /** Spans come in the same order at every step, so the name is guessed from the one before, and confirmed. */
  private plainName(bytes: Buffer, view: DataView, start: number): number {
    let name = this.previous.next;
    if (!name.isAt(bytes, view, start)) {
      const end = bytes.indexOf(quote, start);
      const text = end < 0 || end - start > LONGEST_NAME ? '\\' : bytes.toString('latin1', start, end);
      if (!PLAIN_NAME.test(text)) return NOT_PLAIN;
      if (names.size > MOST_NAMES) names.clear();
      name = names.get(text) ?? new Name(text);
      names.set(text, name);
      this.previous.next = name;
    }
    this.previous = name;
    this.name = name.text;
    return start + name.text.length + 1;
  }
}
