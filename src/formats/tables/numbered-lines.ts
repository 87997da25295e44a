// Lines with the numbers that an editor shows, so that a problem can name its line.
import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { type LineBytes, LineDecoder } from '../framing/lines.ts';

export interface Place {
  line: number;
  offset: number;
}

export interface NumberedLineHandler {
  line(text: string, place: Place): void;
  bytes?(line: LineBytes, place: Place): boolean;
  fragment?(text: string, place: Place): boolean;
  /** No more is there for now: the time to describe anything that is held back. */
  caughtUp?(): void;
}

/** The start of a comment line, or a Markdown code fence. */
export const COMMENT = /^\s*(#|\/\/|```)/;

const LONGEST_QUOTE = 40;

export const quote = (text: string): string =>
  `"${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}"`;

export function report(sink: Sink, { line, offset }: Place, message: string): void {
  sink.problem(`line ${line}: ${message}`, offset);
}

export function numberedLines(sink: Sink, handler: NumberedLineHandler): Decoder {
  let piece: Buffer;
  let pieceOffset = 0;
  let countedTo = 0;
  let feeds = 0;
  let returns = 0;

  /** Counts the line ends just before `offset`. A hole of zeros may lie among them. */
  const placeOf = (offset: number): Place => {
    const floor = Math.max(0, countedTo - pieceOffset);
    for (let at = offset - pieceOffset - 1; at >= floor; at--) {
      const byte = piece[at];
      if (byte === 0x0a) feeds++;
      else if (byte === 0x0d) returns++;
      else if (byte !== 0) break;
    }
    countedTo = offset;
    return { line: 1 + Math.max(feeds, returns), offset };
  };
  const lines = new LineDecoder(sink, {
    line: (text, offset) => handler.line(text, placeOf(offset)),
    bytes: handler.bytes && ((line, offset) => handler.bytes!(line, placeOf(offset))),
    fragment(text, offset) {
      const place = placeOf(offset);
      return handler.fragment?.(text, place) ?? false;
    },
  });

  return {
    push(bytes, offset, atEnd) {
      piece = bytes;
      pieceOffset = offset;
      const next = lines.push(bytes, offset, atEnd);
      placeOf(next);
      if (atEnd) handler.caughtUp?.();
      return next;
    },
  };
}
