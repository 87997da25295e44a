// Bytes become text here. A file is UTF-8 unless a byte-order mark says UTF-16, and a byte that does not fit is U+FFFD.
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import type { Decoder, SequentialFormat } from '../../model/format.ts';
import { CarryOver } from './carry-over.ts';

const UTF8_MARK_BYTES = 3;
const NEWLINE = Buffer.from('\n');

/** A whole file, or its head, as text: the "decode" algorithm of the WHATWG Encoding standard. */
export const textOf = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** The non-empty lines of a file's head. The last may be cut short. */
export function headLines(head: Buffer, limit: number): string[] {
  const lines = textOf(head).split(/[\r\n]+/, limit + 1);
  return lines.filter((line) => line !== '').slice(0, limit);
}

/**
 * For a file that grows: the format's decoder is handed UTF-8 without a byte-order mark, however the file was saved.
 */
export function asText(format: SequentialFormat): SequentialFormat {
  return { ...format, open: (sink, path) => inUtf8(format.open(sink, path), format.hasPlainLines) };
}

function inUtf8(decoder: Decoder, hasPlainLines = false): Decoder {
  let chosen: Decoder | undefined;
  const endLine = (rest: Buffer, offset: number): boolean => {
    if (chosen !== decoder) return chosen?.endLine?.(rest, offset) ?? false;
    // Zeros stand for bytes that never reached the disk.
    if (rest.length === 0 || rest.includes(0)) return false;
    decoder.push(Buffer.concat([rest, NEWLINE]), offset, true);
    return true;
  };
  return {
    endLine: hasPlainLines ? endLine : undefined,
    push(bytes, offset, atEnd) {
      if (chosen) return chosen.push(bytes, offset, atEnd);
      if (bytes.length < UTF8_MARK_BYTES) return offset;
      const encoding = getBOMEncoding(bytes);
      chosen = encoding === null || encoding === 'utf-8' ? decoder : converting(encoding, decoder);
      const skipped = encoding === 'utf-8' ? UTF8_MARK_BYTES : 0;
      return chosen.push(bytes.subarray(skipped), offset + skipped, atEnd);
    },
  };
}

/** The offsets that `decoder` sees, and reports, count the converted bytes. */
function converting(encoding: string, decoder: Decoder): Decoder {
  const text = new TextDecoder(encoding);
  const converted = new CarryOver(decoder);
  let isMidLine = false;
  return {
    endLine() {
      if (isMidLine) converted.write(NEWLINE, true);
      return isMidLine;
    },
    push(bytes, offset, atEnd) {
      const piece = text.decode(bytes, { stream: true });
      if (piece !== '') isMidLine = !'\r\n\0'.includes(piece.at(-1)!);
      converted.write(Buffer.from(piece), atEnd);
      return offset + bytes.length;
    },
  };
}
