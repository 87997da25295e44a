import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { asFinite, asNumber, type JsonObject, parseObject } from './json.ts';
import { parseNumber } from './numbers.ts';
import { textOf } from './text.ts';
import { wholeFileDecoder } from './whole-file.ts';

/** For a document that holds a run's whole history. */
export const LARGEST_DOCUMENT_BYTES = 128 * 1024 * 1024;

/** A number, or a string that holds one, such as `"0.5"`. */
export const numberIn = (value: unknown): number | undefined =>
  typeof value === 'string' ? parseNumber(value.trim()) : asNumber(value);

export const finiteIn = (value: unknown): number | undefined => asFinite(numberIn(value));

/** A file that is one JSON object, written in place. */
export function jsonDocumentDecoder(sink: Sink, limitBytes: number, take: (document: JsonObject) => void): Decoder {
  return wholeFileDecoder(sink, limitBytes, (bytes) => {
    const document = parseObject(textOf(bytes));
    if (document) take(document);
    else sink.leftover('not valid JSON: it is cut short or damaged, or has a comment or a stray comma', 0, 'damage');
  });
}
