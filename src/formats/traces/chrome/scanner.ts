// Cuts a Chrome trace in UTF-8 into events, whatever its layout. After damage it takes up at the next intact event.
import type { Decoder } from '../../../model/format.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Sink } from '../../../model/sink.ts';
import { lengthWithoutTrailingZeros, viewOf } from '../../framing/bytes.ts';
import { type JsonObject, parseObject } from '../../framing/json.ts';
import { memberAt } from './members.ts';
import { BYTE, ObjectEnd, type ScanResult } from './object-end.ts';
import { NOT_PLAIN, PlainEvent } from './plain-event.ts';

export interface EventHandler {
  /** If set, an event without these bytes is not parsed. */
  readonly marker?: Buffer;
  event(event: JsonObject, offset: number): void;
  /** Is called instead of `event` for the commonest form of `B` and `E`. `plain` is reused afterwards. */
  plainEvent?(plain: PlainEvent, offset: number): void;
  /** `remains` is the start of an event that cannot be read, or a zero for a hole. */
  lost?(remains: string): void;
  /** Whether an event with a badly escaped string is of no use anyway. */
  isUnneeded?(remains: string): boolean;
  baseTime(nanoseconds: number): void;
  distributedInfo(info: JsonObject): void;
  /** No more bytes are there for now. */
  settle(): void;
}

const WAIT = -1;
const REMAINS_BYTES = 256;
const REMAINS = /^\{?\s*[^{}\n\0]*/;
/** How far the search for an event goes back into bytes that were searched before, which keeps it linear. */
const SECOND_LOOK_BYTES = 64;
const NOT_AN_EVENT = 'a line that is not a trace event';

const plain = new PlainEvent();

export class EventScanner implements Decoder {
  private state: 'start' | 'members' | 'events' | 'damage' = 'start';
  private isDocument = false;
  private isClosed = false;
  private isReported = false;
  private isOnePerLine?: boolean;
  private searchedToOffset = 0;
  private markerAt = -1;
  private readonly end = new ObjectEnd();

  constructor(
    private readonly sink: Sink,
    private readonly handler: EventHandler,
  ) {}

  push(offered: Buffer, offset: number, atEnd: boolean): number {
    const bytes = withoutZeroTail(offered);
    this.markerAt = -1;
    const view = viewOf(bytes);
    let at = 0;
    while (at < bytes.length) {
      if (this.state === 'events' && this.handler.plainEvent) at = this.plainEvents(bytes, view, at, offset);
      if (at === bytes.length) break;
      const byte = bytes[at]!;
      const isFiller = byte === BYTE.comma || byte === BYTE.space || (byte >= 9 && byte <= 13);
      const next = isFiller ? at + 1 : this.step(bytes, at, offset);
      if (next === WAIT) break;
      at = next;
    }
    if (atEnd) {
      this.handler.settle();
      this.describeRest(bytes.subarray(at), offset + at);
    }
    return offset + at;
  }

  /** Reads a run of plain events, and returns the position after it. */
  private plainEvents(bytes: Buffer, view: DataView, start: number, offset: number): number {
    let at = start;
    while (at < bytes.length && bytes[at] === BYTE.openObject) {
      const end = plain.read(bytes, view, at);
      if (end === NOT_PLAIN) break;
      this.isReported = false;
      this.isOnePerLine ??= true;
      this.handler.plainEvent!(plain, offset + at);
      for (at = end; at < bytes.length && (bytes[at] === BYTE.comma || bytes[at] === BYTE.newline); ) at++;
    }
    return at;
  }

  private step(bytes: Buffer, at: number, offset: number): number {
    const byte = bytes[at]!;
    if (this.state === 'start') {
      // Damage before the first bracket must not decide between a list and a document.
      if (byte > 127) return at + 1;
      this.isDocument = byte === BYTE.openObject;
      this.state = this.isDocument ? 'members' : 'events';
      return this.isDocument ? at + 1 : at;
    }
    if (this.state === 'members') return byte === BYTE.quote ? this.member(bytes, at, offset) : at + 1;
    if (byte === BYTE.openObject) return this.object(bytes, at, offset);
    if (byte === 0) return this.hole(bytes, at, offset);
    if (this.state === 'damage') {
      if (byte < BYTE.space || byte > 127) this.report(NOT_AN_EVENT, offset + at);
      return byte === BYTE.quote && this.isDocument ? this.member(bytes, at, offset) : at + 1;
    }
    if (byte === BYTE.closeList && this.isDocument) {
      this.state = 'members';
      this.isClosed = true;
    }
    return byte === BYTE.openList || byte === BYTE.closeList ? at + 1 : this.skip(bytes, at, at, offset, 'broken');
  }

  private object(bytes: Buffer, start: number, offset: number): number {
    const result = this.end.find(bytes, start);
    const end = this.end.at;
    if (result === 'cut') return WAIT;
    if (result !== 'whole') return this.skip(bytes, start, end, offset, result);
    if (this.state === 'events' && !this.holdsMarker(bytes, start, end)) return end;
    const event = parseObject(bytes.toString('utf8', start, end));
    // Some writers end the list with `{}`, to be rid of the last comma.
    if (event && Object.keys(event).length === 0) return end;
    if (typeof event?.ph !== 'string') return this.skip(bytes, start, end, offset, event ? 'broken' : 'bad-string');
    this.state = 'events';
    this.isReported = false;
    this.isOnePerLine = this.isOnePerLine !== false && this.end.newlines === 0;
    this.handler.event(event, offset + start);
    return end;
  }

  private holdsMarker(bytes: Buffer, start: number, end: number): boolean {
    const { marker } = this.handler;
    if (!marker) return true;
    if (this.markerAt < start) {
      const found = bytes.indexOf(marker, start);
      this.markerAt = found < 0 ? bytes.length : found;
    }
    return this.markerAt < end;
  }

  /** What ran from `start` to `end` is no event, but the start of an intact one may lie within it. */
  private skip(bytes: Buffer, start: number, end: number, offset: number, result: ScanResult): number {
    const remains = REMAINS.exec(bytes.toString('utf8', start, start + REMAINS_BYTES))![0];
    const mayGoOn = bytes.length - start < REMAINS_BYTES && remains === bytes.toString('utf8', start);
    if (mayGoOn) return WAIT;
    // Within damage, most objects are the `args` of the event that is already given up.
    if (this.state !== 'damage' || remains.includes('"ph"')) {
      const tooLong = `an event longer than ${LIMITS.lineBytes >> 20} MiB is skipped`;
      const isHarmless = result === 'bad-string' && this.handler.isUnneeded?.(remains);
      if (!isHarmless) this.report(result === 'too-long' ? tooLong : NOT_AN_EVENT, offset + start);
      this.handler.lost?.(remains);
    }
    this.state = 'damage';
    const next = Math.max(start + 1, this.searchedToOffset - offset - SECOND_LOOK_BYTES);
    this.searchedToOffset = Math.max(this.searchedToOffset, offset + end);
    return next;
  }

  private hole(bytes: Buffer, start: number, offset: number): number {
    this.report('a hole of zero bytes: the events it touches are skipped', offset + start);
    this.handler.lost?.('\0');
    this.state = 'damage';
    let at = start;
    while (bytes[at] === 0) at++;
    return at;
  }

  private member(bytes: Buffer, at: number, offset: number): number {
    const member = memberAt(bytes, at);
    if (member === 'cut') return WAIT;
    if (member?.name === 'traceEvents') {
      this.state = 'events';
      this.isClosed = false;
      return at + member.length;
    }
    if (member?.name === 'baseTimeNanoseconds') this.handler.baseTime(member.nanoseconds);
    if (member?.name === 'ph' && this.state === 'members') {
      this.report('an event outside traceEvents', offset + at);
      this.state = 'damage';
    }
    if (member?.name !== 'distributedInfo') return at + 1;
    const result = this.end.find(bytes, at + member.length);
    if (result === 'cut') return WAIT;
    const info = result === 'whole' && parseObject(bytes.toString('utf8', at + member.length, this.end.at));
    if (info) this.handler.distributedInfo(info);
    else this.sink.problem('distributedInfo cannot be read, so the rank is unknown', offset + at);
    return this.end.at;
  }

  /** Reports consecutive damage as one problem. */
  private report(message: string, offset: number): void {
    if (!this.isReported) this.sink.problem(message, offset);
    this.isReported = true;
  }

  private describeRest(rest: Buffer, offset: number): void {
    if (this.isOnePerLine && !this.isDocument && rest.includes(BYTE.newline)) {
      this.sink.leftover(NOT_AN_EVENT, offset, 'damage');
    } else if (this.isDocument ? !this.isClosed && this.state !== 'damage' : rest.length > 0) {
      this.sink.leftover('the trace is cut short, so the rest is waited for', offset, 'note');
    }
  }
}

/** Zeros at the end are left for NFS to fill in, unless there are more than the longest event could hold. */
function withoutZeroTail(bytes: Buffer): Buffer {
  const end = lengthWithoutTrailingZeros(bytes);
  return bytes.length - end > LIMITS.lineBytes ? bytes : bytes.subarray(0, end);
}
