// A JSON array that the job writes again whenever it has one more record: [{"step": 1, "loss": 0.9}, ...]

import type { SequentialFormat } from '../../../model/format.ts';
import type { Sink } from '../../../model/sink.ts';
import { type JsonObject, parseObject } from '../../framing/json.ts';
import { LARGEST_DOCUMENT_BYTES } from '../../framing/json-document.ts';
import { textOf } from '../../framing/text.ts';
import { wholeFileDecoder } from '../../framing/whole-file.ts';
import { ObjectReader } from '../jsonl/object-reader.ts';
import { endOfObject, MOST_FAILED_TRIES } from '../jsonl/objects.ts';
import { holdMetrics } from '../jsonl/sniff.ts';
import type { Place } from '../numbered-lines.ts';
import { SAMPLE_SIZE } from '../row-sample.ts';

const START = /^\s*\[\s*\{\s*("[^"]*")/;
const NOT_A_SEPARATOR = /[^\s[\],]/;

export const jsonRecords: SequentialFormat = {
  name: 'json',
  traits: { namesRuns: true },
  mode: 'whole',
  sniff(_, head) {
    const records: JsonObject[] = [];
    for (const { record } of recordsIn(textOf(head))) if (records.push(record) >= SAMPLE_SIZE) break;
    return holdMetrics(records);
  },
  open: (sink) => wholeFileDecoder(sink, LARGEST_DOCUMENT_BYTES, (bytes) => readRecords(sink, bytes)),
};

/** After damage, a record is known by the key that the first one starts with. */
function* recordsIn(text: string): Generator<{ record: JsonObject; start: number; end: number }> {
  const firstKey = START.exec(text)?.[1];
  if (firstKey === undefined) return;
  for (let start = text.indexOf('{'), failures = 0; start >= 0 && failures < MOST_FAILED_TRIES; ) {
    const end = endOfObject(text, start);
    const record = end > 0 ? parseObject(text.slice(start, end)) : undefined;
    if (record) yield { record, start, end };
    else failures++;
    start = record ? nextRecord(firstKey, text, end) : nextObjectWith(firstKey, text, start + 1);
  }
}

/** If damage took the next record's `{`, the next one belongs to a value, as in `"perf": {"step_time": 3}`. */
function nextRecord(firstKey: string, text: string, from: number): number {
  const start = text.indexOf('{', from);
  if (start < 0 || !NOT_A_SEPARATOR.test(text.slice(from, start))) return start;
  const afterBrace = text.slice(start + 1).trimStart();
  return afterBrace.startsWith(firstKey) ? start : nextObjectWith(firstKey, text, start + 1);
}

function nextObjectWith(firstKey: string, text: string, from: number): number {
  const opening = /,\s*(\{)\s*/dg;
  opening.lastIndex = from;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    if (text.startsWith(firstKey, opening.lastIndex)) return match.indices![1]![0];
  }
  return -1;
}

function readRecords(sink: Sink, bytes: Buffer): void {
  const text = textOf(bytes);
  const rows = new ObjectReader(sink);
  const placeOf = placeFinder(text);
  let damage: Place | undefined;
  let takenTo = 0;
  for (const { record, start, end } of recordsIn(text)) {
    if (NOT_A_SEPARATOR.test(text.slice(takenTo, start))) damage ??= placeOf(takenTo);
    rows.take(record, placeOf(start));
    takenTo = end;
  }
  if (text.slice(takenTo).replace(/^\s*,/, '').trim() !== ']') damage ??= placeOf(takenTo);
  if (!damage) return;
  const message = `line ${damage.line}: the array is cut short or damaged, so only its whole records are read`;
  sink.leftover(message, damage.offset, 'damage');
}

/** Turns positions in `text`, asked for in rising order, into lines and offsets in its UTF-8. */
function placeFinder(text: string): (at: number) => Place {
  let [line, offset, countedTo] = [1, 0, 0];
  return (at) => {
    const passed = text.slice(countedTo, at);
    for (let feed = passed.indexOf('\n'); feed >= 0; feed = passed.indexOf('\n', feed + 1)) line++;
    offset += Buffer.byteLength(passed);
    countedTo = at;
    return { line, offset };
  };
}
