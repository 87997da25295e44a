import type { Decoder } from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { isObject, type JsonObject, parseObject } from './json.ts';
import { LineDecoder } from './lines.ts';
import { headLines } from './text.ts';

/** One JSON object per line. A last line without its newline counts once it is complete JSON. */
export function jsonLinesDecoder(sink: Sink, take: (record: JsonObject, offset: number) => void): Decoder {
  const takeIfWhole = (text: string, offset: number): boolean => {
    const record = parseObject(text);
    if (record) take(record, offset);
    return record !== undefined;
  };
  return new LineDecoder(sink, {
    line(text, offset) {
      if (!takeIfWhole(text, offset) && text.trim() !== '') sink.problem('a line that is not a JSON object', offset);
    },
    fragment: takeIfWhole,
  });
}

/** The objects among a file's first lines. Looking past the very first lets a damaged file be recognised. */
export function headRecords(head: Buffer, lines = 5): JsonObject[] {
  return headLines(head, lines).map(parseObject).filter(isObject);
}
