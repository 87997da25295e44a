// JSON lines are objects nearly throughout, and hold metrics. A console log that prints some is not JSON lines.

import type { JsonObject } from '../../framing/json.ts';
import { headLines } from '../../framing/text.ts';
import { RowSample, SAMPLE_SIZE } from '../row-sample.ts';
import { Fields } from './fields.ts';
import { isFiller, objectsOn } from './objects.ts';

export const JSON_LINES_NAME = /\.(jsonl|ndjson|jsonlines|jl)(\.\w+)?$/i;
/** The share of lines that may be plain text, in a file that is not named like JSON lines. The first does not count. */
const MOST_TEXT_SHARE = 0.1;

const startsAsObject = (line: string): boolean => /^[\s[]*\{\s*"/.test(line);

export function sniffJsonLines(path: string, head: Buffer): boolean {
  if (!head.includes('{')) return false;
  const isNamed = JSON_LINES_NAME.test(path);
  const lines = headLines(head, SAMPLE_SIZE).filter((line) => !isFiller(line));
  // The last line may be cut before its first key.
  const isText = (line: string): boolean => !startsAsObject(line) && line !== '{' && !line.includes('\0');
  if (!isNamed && lines.slice(1).filter(isText).length > lines.length * MOST_TEXT_SHARE) return false;
  // A lone object is a document, such as a final result, unless the name says that more will follow.
  if (!isNamed && lines.filter(startsAsObject).length < 2) return false;

  return holdMetrics(lines.flatMap((line) => line.split(/\0+/)).flatMap((line) => objectsOn(line).objects));
}

export function holdMetrics(records: Iterable<JsonObject>): boolean {
  const fields = new Fields();
  const sample = new RowSample();
  let hasRows = false;
  for (const object of records) {
    fields.read(object);
    if (fields.isConfig(object, !hasRows)) continue;
    hasRows = true;
    sample.add(fields.layout, fields.row);
  }
  return sample.findsMetrics;
}
