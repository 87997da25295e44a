import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { decodeFile } from '../framing/encoding.ts';
import { type JsonObject, parseObject } from '../framing/json.ts';
import { wholeFileDecoder } from '../framing/whole-file.ts';

/** A file that is one JSON object, written in place. */
export function jsonDocumentDecoder(sink: Sink, limitBytes: number, take: (document: JsonObject) => void): Decoder {
  return wholeFileDecoder(sink, limitBytes, (bytes) => {
    const document = parseObject(decodeFile(bytes));
    if (document) take(document);
    else sink.leftover('not a whole JSON object: it is cut short or damaged', 0, 'damage');
  });
}
