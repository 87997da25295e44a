// Cuts a text file into lines. `\n` and `\r` each end one, and empty lines are dropped.
import type { Decoder } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import { decodeText, detectEncoding, ENCODING_PROBE_BYTES, type Encoding } from './encoding.ts';

export interface LineHandler {
  line(text: string, offset: number): void;
  /**
   * A line that may be cut: the last one when it has no newline, or one that borders a hole of zeros. Take it, and
   * return true, only if it is provably whole. A last line that is not taken is offered again later.
   */
  fragment?(text: string, offset: number): boolean;
}

export class LineDecoder implements Decoder {
  private encoding?: Encoding;
  private isInsideLongLine = false;

  constructor(
    private readonly sink: Sink,
    private readonly handler: LineHandler,
  ) {}

  push(bytes: Buffer, offset: number, atEnd: boolean): number {
    let at = 0;
    if (!this.encoding) {
      if (bytes.length < ENCODING_PROBE_BYTES) return offset;
      this.encoding = detectEncoding(bytes);
      at = this.encoding.markBytes;
    }
    const { encoding } = this;
    const findEnd = lineEndFinder(bytes, encoding);
    for (let end = findEnd(at); end >= 0; end = findEnd(at)) {
      if (end - at > LIMITS.lineBytes) this.reportLongLine(offset + at);
      else if (end > at && !this.isInsideLongLine) this.take(bytes, at, end, offset);
      this.isInsideLongLine = false;
      at = end + encoding.unit;
    }

    const end = bytes.length - ((bytes.length - at) % encoding.unit);
    if (end - at > LIMITS.lineBytes) this.reportLongLine(offset + at);
    if (this.isInsideLongLine) return offset + end;
    if (!atEnd || end === at) return offset + at;
    return this.takeLast(bytes, at, end, offset);
  }

  private take(bytes: Buffer, from: number, to: number, offset: number): void {
    const encoding = this.encoding!;
    const text = decodeText(bytes, from, to, encoding);
    if (!text.includes('\0')) {
      this.handler.line(text, offset + from);
      return;
    }
    const holeAt = findZero(bytes, from, to, encoding);
    this.sink.problem('a hole of zero bytes: the lines it touches are skipped', offset + holeAt);
    for (let at = from; at < to; at += encoding.unit) {
      const start = at;
      at = findZero(bytes, start, to, encoding);
      if (at > start) this.handler.fragment?.(decodeText(bytes, start, at, encoding), offset + start);
    }
  }

  /** Returns where to go on from. Zeros at the end are never taken, since NFS fills them in later. */
  private takeLast(bytes: Buffer, from: number, to: number, offset: number): number {
    const writtenTo = findZero(bytes, from, to, this.encoding!);
    const written = decodeText(bytes, from, writtenTo, this.encoding!);
    if (written.trim() === '') return offset + from;
    if (this.handler.fragment?.(written, offset + from)) return offset + writtenTo;
    this.sink.leftover('the last line has no newline yet, so it is held back', offset + from, 'note');
    return offset + from;
  }

  private reportLongLine(offset: number): void {
    if (!this.isInsideLongLine)
      this.sink.problem(`a line longer than ${LIMITS.lineBytes >> 20} MiB is skipped`, offset);
    this.isInsideLongLine = true;
  }
}

/** The position of the first zero code unit, or `to`. */
function findZero(bytes: Buffer, from: number, to: number, { unit }: Encoding): number {
  let at = from;
  while (at < to && (bytes[at] !== 0 || bytes[at + unit - 1] !== 0)) at += unit;
  return at;
}

function lineEndFinder(bytes: Buffer, { name }: Encoding): (from: number) => number {
  if (name !== 'utf8') {
    return (from) => {
      for (let at = from; at + 2 <= bytes.length; at += 2) {
        const unit = name === 'utf16le' ? bytes.readUInt16LE(at) : bytes.readUInt16BE(at);
        if (unit === 0x0a || unit === 0x0d) return at;
      }
      return -1;
    };
  }
  // Each search is kept until it is passed, or a file with only one kind of ending would be searched once per line.
  let feed = bytes.indexOf(0x0a);
  let carriageReturn = bytes.indexOf(0x0d);
  return (from) => {
    if (feed >= 0 && feed < from) feed = bytes.indexOf(0x0a, from);
    if (carriageReturn >= 0 && carriageReturn < from) carriageReturn = bytes.indexOf(0x0d, from);
    return feed < 0 || (carriageReturn >= 0 && carriageReturn < feed) ? carriageReturn : feed;
  };
}
