// Cuts a console log into clean lines for its readers. A line that none of them knows is noise, not damage.

import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { LineNumbers } from '../framing/line-numbers.ts';
import { LAST_LINE_HELD, LineDecoder } from '../framing/lines.ts';
import { ConsoleSpans } from '../traces/otel/console.ts';
import { cleanLine, type Line, withoutPrefixes } from './line.ts';
import { ConsoleReaders } from './readers.ts';

/** Longer lines are dumps of data or configuration. */
const LONGEST_LINE_CHARS = 256 * 1024;
const NEWLINE = 0x0a;

export function consoleDecoder(sink: Sink, patterns: readonly RegExp[]): Decoder {
  const lineNumbers = new LineNumbers();
  const readers = new ConsoleReaders(sink, patterns, (offset) => lineNumbers.at(offset));
  const spans = new ConsoleSpans(sink);
  let unfinished: Line | undefined;
  let endsInNewline = false;
  const lines = new LineDecoder(sink, {
    line(text, offset) {
      const printed = withoutPrefixes(text);
      if (spans.line(printed.text, offset, printed.processLabel)) return;
      if (text.length <= LONGEST_LINE_CHARS) for (const line of cleanLine(text)) readers.read(line, offset);
      else readers.note(`lines longer than ${LONGEST_LINE_CHARS} characters are skipped`);
    },
    fragment(text, offset) {
      const printed = withoutPrefixes(text);
      if (spans.fragment(printed.text, offset, printed.processLabel)) return true;
      const [line, ...more] = text.length <= LONGEST_LINE_CHARS ? cleanLine(text) : [];
      unfinished = more.length > 0 ? undefined : line;
      if (!line || more.length > 0 || !readers.acceptsUnfinished(line)) return false;
      readers.read(line, offset);
      return true;
    },
  });

  return {
    push(bytes, offset, atEnd) {
      unfinished = undefined;
      if (bytes.length > 0) endsInNewline = bytes.at(-1) === NEWLINE;
      const next = lineNumbers.during(bytes, offset, () => lines.push(bytes, offset, atEnd));
      if (!atEnd) return next;
      const isMidLine = next < offset + bytes.length;
      readers.pause(isMidLine, isMidLine ? unfinished : undefined, endsInNewline);
      const { notes } = readers;
      const held = isMidLine ? [LAST_LINE_HELD] : [];
      if (notes.size > 0) sink.leftover([...notes, ...held].join('; '), next, 'note');
      return next;
    },
  };
}
