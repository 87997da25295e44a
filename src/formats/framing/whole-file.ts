import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';

/** For a `whole` format that is parsed in one go. `parse` reports a document it cannot finish as damaged leftovers. */
export function wholeFileDecoder(sink: Sink, limitBytes: number, parse: (bytes: Buffer) => void): Decoder {
  let pieces: Buffer[] = [];
  return {
    push(bytes, offset, atEnd) {
      const end = offset + bytes.length;
      if (end > limitBytes) {
        pieces = [];
        sink.leftover(`larger than ${limitBytes >> 20} MiB, so it is skipped`, 0, 'damage');
        // An offset past any file's end skips the rest without reading it.
        return atEnd ? end : Number.MAX_SAFE_INTEGER;
      }
      pieces.push(Buffer.from(bytes));
      if (atEnd) parse(Buffer.concat(pieces.splice(0)));
      return end;
    },
  };
}
