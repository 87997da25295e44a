// An item of W&B's history or config: its name, then its value as JSON text.
import { fieldKey, type ProtoReader, WIRE } from '../../framing/protobuf.ts';

const KEY = fieldKey(1, WIRE.bytes);
const NESTED_KEY = fieldKey(2, WIRE.bytes);
export const VALUE_JSON = fieldKey(16, WIRE.bytes);

/** The parts of the name. The reader is left at the field behind it. */
export function readName(reader: ProtoReader, end: number): string[] {
  const parts: string[] = [];
  let key: string | undefined;
  while (isAtName(reader, end)) {
    if (reader.varint() === KEY) key = reader.string(end);
    else parts.push(reader.string(end));
  }
  return key ? [key] : parts;
}

export function skipName(reader: ProtoReader, end: number): void {
  while (isAtName(reader, end)) {
    reader.at++;
    reader.at = reader.enter(end);
  }
}

function isAtName({ bytes, at }: ProtoReader, end: number): boolean {
  return at < end && (bytes[at] === NESTED_KEY || bytes[at] === KEY);
}
