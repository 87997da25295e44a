// SQLite's record format: a header of one type code for each column, then the values.
import { DamagedData } from './pages.ts';

/** A blob is of no use here, and reads as null. A column that was added after a row was written reads as undefined. */
export type Value = number | string | null | undefined;

const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];
const TYPE = { null: 0, int64: 6, float: 7, zero: 8, one: 9, firstBlob: 12 };

/** A cursor over SQLite's big-endian varints, which are exact here up to 2^53. */
export class Varints {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  next(): number {
    const start = this.at;
    let value = 0;
    for (let count = 0; count < 8; count++) {
      const byte = this.byte();
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
    // Only the longest form can be negative.
    let bits = 0n;
    for (let at = start; at < start + 8; at++) bits = (bits << 7n) | BigInt(this.bytes[at]! & 127);
    return Number(BigInt.asIntN(64, (bits << 8n) | BigInt(this.byte())));
  }

  private byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new DamagedData('a number is cut short');
    return byte;
  }
}

/** `slots` maps a column's position to its place in the result. Columns without a place are not decoded. */
export function decodeRecord(record: Buffer, slots: readonly (number | undefined)[]): Value[] {
  const header = new Varints(record, 0);
  const headerEnd = header.next();
  const values: Value[] = [];
  let at = headerEnd;
  for (let column = 0; header.at < headerEnd; column++) {
    const type = header.next();
    const end = at + sizeOf(type);
    if (end > record.length) throw new DamagedData('a value runs past its row');
    const slot = slots[column];
    if (slot !== undefined) values[slot] = valueAt(record, type, at, end);
    at = end;
  }
  if (header.at !== headerEnd || at !== record.length) throw new DamagedData('the values do not fill their row');
  return values;
}

function sizeOf(type: number): number {
  if (type >= TYPE.firstBlob) return Math.floor((type - TYPE.firstBlob) / 2);
  if (type < 0 || type > TYPE.one) throw new DamagedData('a value of no known type');
  return type === TYPE.float ? 8 : (INTEGER_BYTES[type] ?? 0);
}

function valueAt(record: Buffer, type: number, from: number, to: number): Value {
  if (type >= TYPE.firstBlob) return type % 2 === 1 ? record.toString('utf8', from, to) : null;
  if (type === TYPE.null) return null;
  if (type === TYPE.zero || type === TYPE.one) return type - TYPE.zero;
  if (type === TYPE.float) return record.readDoubleBE(from);
  return type === TYPE.int64 ? Number(record.readBigInt64BE(from)) : record.readIntBE(from, to - from);
}
