// A cursor over protobuf bytes that allocates nothing per field. A general library would cost the decoders their speed.
import { viewOf } from './bytes.ts';

/** The bytes are not the message they should be. */
export class MalformedMessage extends Error {}

export const WIRE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 } as const;

export const fieldKey = (field: number, wire: number): number => field * 8 + wire;

export class ProtoReader {
  at = 0;
  readonly view: DataView;

  constructor(readonly bytes: Buffer) {
    this.view = viewOf(bytes);
  }

  /** Whether a message that ends at `end` has more fields. Throws if the last one took bytes from beyond it. */
  hasMore(end: number): boolean {
    this.stayWithin(end);
    return this.at < end;
  }

  stayWithin(end: number): void {
    if (this.at > end) throw new MalformedMessage('a field runs past its message');
  }

  /** An unsigned varint, such as a field's key. Exact up to 2^53. */
  varint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.bytes[this.advance(1)]!;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new MalformedMessage('a varint is too long');
  }

  int64(): number {
    const start = this.at;
    const value = this.varint();
    if (this.at - start < 10) return value;
    let bits = 0n;
    for (let at = this.at - 1; at >= start; at--) bits = (bits << 7n) | BigInt(this.bytes[at]! & 127);
    return Number(BigInt.asIntN(64, bits));
  }

  double(): number {
    return this.view.getFloat64(this.advance(8), true);
  }

  float(): number {
    return this.view.getFloat32(this.advance(4), true);
  }

  /** Steps into a length-delimited field of a message that ends at `end`, and returns where the field ends. */
  enter(end: number): number {
    const fieldEnd = this.varint() + this.at;
    if (fieldEnd > end) throw new MalformedMessage('a field runs past its message');
    return fieldEnd;
  }

  string(end: number): string {
    const fieldEnd = this.enter(end);
    return this.bytes.toString('utf8', this.advance(fieldEnd - this.at), fieldEnd);
  }

  skip(key: number, end: number): void {
    const wire = key % 8;
    if (wire === WIRE.varint) this.varint();
    else if (wire === WIRE.fixed64) this.advance(8);
    else if (wire === WIRE.fixed32) this.advance(4);
    else if (wire === WIRE.bytes) this.at = this.enter(end);
    else throw new MalformedMessage(`unknown wire type ${wire}`);
  }

  /** Calls `visit` inside each length-delimited `field` up to `end`. For messages off the hot path. */
  each(field: number, end: number, visit: (fieldEnd: number) => void): void {
    while (this.hasMore(end)) {
      const key = this.varint();
      if (key !== fieldKey(field, WIRE.bytes)) {
        this.skip(key, end);
        continue;
      }
      const fieldEnd = this.enter(end);
      visit(fieldEnd);
      this.stayWithin(fieldEnd);
      this.at = fieldEnd;
    }
  }

  /** The integer `field` of the message that ends at `end`, or 0 if it has none. Its other fields are skipped. */
  integerField(field: number, end: number): number {
    let value = 0;
    while (this.hasMore(end)) {
      const key = this.varint();
      if (key === fieldKey(field, WIRE.varint)) value = this.int64();
      else this.skip(key, end);
    }
    return value;
  }

  private advance(count: number): number {
    const start = this.at;
    this.at += count;
    if (this.at > this.bytes.length) throw new MalformedMessage('a field is cut short');
    return start;
  }
}
