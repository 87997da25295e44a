// Cuts UTF-8 into lines. `\n` and `\r` each end one, and empty lines are dropped.
import type { Decoder } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import { viewOf } from './bytes.ts';

export const LAST_LINE_HELD = 'the last line has no newline yet, so it is held back';

export interface LineBytes {
  view: DataView;
  from: number;
  to: number;
}

interface LineHandler {
  /** Is offered each whole line before it becomes text. Returns whether it took the line. */
  bytes?(line: LineBytes, offset: number): boolean;
  line(text: string, offset: number): void;
  /**
   * A line that may be cut: the last one when it has no newline, or one that borders a hole of zeros. Take it, and
   * return true, only if it is provably whole. A last line that is not taken is offered again later.
   */
  fragment?(text: string, offset: number): boolean;
}

export class LineDecoder implements Decoder {
  private isInsideLongLine = false;

  constructor(
    private readonly sink: Sink,
    private readonly handler: LineHandler,
  ) {}

  push(bytes: Buffer, offset: number, atEnd: boolean): number {
    let at = 0;
    const findEnd = lineEndFinder(bytes);
    const view = viewOf(bytes);
    for (let end = findEnd(at); end >= 0; end = findEnd(at)) {
      if (end - at > LIMITS.lineBytes) this.reportLongLine(offset + at);
      else if (end > at && !this.isInsideLongLine && !this.handler.bytes?.({ view, from: at, to: end }, offset + at))
        this.take(bytes, at, end, offset);
      this.isInsideLongLine = false;
      at = end + 1;
    }

    const end = bytes.length;
    if (end - at > LIMITS.lineBytes) this.reportLongLine(offset + at);
    if (this.isInsideLongLine) return offset + end;
    if (!atEnd || end === at) return offset + at;
    return this.takeLast(bytes, at, end, offset);
  }

  private take(bytes: Buffer, from: number, to: number, offset: number): void {
    const text = bytes.toString('utf8', from, to);
    if (!text.includes('\0')) {
      this.handler.line(text, offset + from);
      return;
    }
    const holeAt = findZero(bytes, from, to);
    this.sink.problem('a hole of zero bytes: the lines it touches are skipped', offset + holeAt);
    for (let at = from; at < to; at++) {
      const start = at;
      at = findZero(bytes, start, to);
      if (at > start) this.handler.fragment?.(bytes.toString('utf8', start, at), offset + start);
    }
  }

  /** Returns where to go on from. Zeros at the end are never taken, since NFS fills them in later. */
  private takeLast(bytes: Buffer, from: number, to: number, offset: number): number {
    const writtenTo = findZero(bytes, from, to);
    const written = bytes.toString('utf8', from, writtenTo);
    if (written.trim() === '') return offset + from;
    if (this.handler.fragment?.(written, offset + from)) return offset + writtenTo;
    this.sink.leftover(LAST_LINE_HELD, offset + from, 'note');
    return offset + from;
  }

  private reportLongLine(offset: number): void {
    if (!this.isInsideLongLine)
      this.sink.problem(`a line longer than ${LIMITS.lineBytes >> 20} MiB is skipped`, offset);
    this.isInsideLongLine = true;
  }
}

/** The position of the first zero byte, or `to`. */
function findZero(bytes: Buffer, from: number, to: number): number {
  let at = from;
  while (at < to && bytes[at] !== 0) at++;
  return at;
}

function lineEndFinder(bytes: Buffer): (from: number) => number {
  // Each search is kept until it is passed, or a file with only one kind of ending would be searched once per line.
  let feed = bytes.indexOf(0x0a);
  let carriageReturn = bytes.indexOf(0x0d);
  return (from) => {
    if (feed >= 0 && feed < from) feed = bytes.indexOf(0x0a, from);
    if (carriageReturn >= 0 && carriageReturn < from) carriageReturn = bytes.indexOf(0x0d, from);
    return feed < 0 || (carriageReturn >= 0 && carriageReturn < feed) ? carriageReturn : feed;
  };
}
