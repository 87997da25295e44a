// The one element of a TensorProto, from its raw content (TensorFlow) or its typed list (PyTorch).
import { fieldKey, type ProtoReader, WIRE } from '../framing/protobuf.ts';

interface DataType {
  bytes: number;
  raw(view: DataView, at: number): number;
  listField: number;
  listed(reader: ProtoReader): number;
}

const signed = (reader: ProtoReader): number => reader.int64();
const unsigned = (reader: ProtoReader): number => reader.varint();

function type(bytes: number, raw: DataType['raw'], listField: number, listed: DataType['listed']): DataType {
  return { bytes, raw, listField, listed };
}

function sixteenBitFloat(fromBits: (bits: number) => number): DataType {
  const raw: DataType['raw'] = (view, at) => fromBits(view.getUint16(at, true));
  return type(2, raw, 13, (reader) => fromBits(reader.varint()));
}

// biome-ignore format: one row per dtype code
const DATA_TYPES = new Map<number, DataType>([
  [1, type(4, (view, at) => view.getFloat32(at, true), 5, (reader) => reader.float())],
  [2, type(8, (view, at) => view.getFloat64(at, true), 6, (reader) => reader.double())],
  [3, type(4, (view, at) => view.getInt32(at, true), 7, signed)],
  [4, type(1, (view, at) => view.getUint8(at), 7, signed)],
  [5, type(2, (view, at) => view.getInt16(at, true), 7, signed)],
  [6, type(1, (view, at) => view.getInt8(at), 7, signed)],
  [9, type(8, (view, at) => Number(view.getBigInt64(at, true)), 10, signed)],
  [10, type(1, (view, at) => view.getUint8(at), 11, unsigned)],
  [14, sixteenBitFloat(fromBfloat16)],
  [17, type(2, (view, at) => view.getUint16(at, true), 7, signed)],
  [19, sixteenBitFloat(fromHalf)],
  [22, type(4, (view, at) => view.getUint32(at, true), 16, unsigned)],
  [23, type(8, (view, at) => Number(view.getBigUint64(at, true)), 17, unsigned)],
]);

const DTYPE = fieldKey(1, WIRE.varint);
const SHAPE = fieldKey(2, WIRE.bytes);
const CONTENT = fieldKey(4, WIRE.bytes);
const STRINGS = fieldKey(8, WIRE.bytes);
const DIMENSION_SIZE_FIELD = 1;

/** Undefined unless the tensor holds exactly one number or string. */
export function readSingleElement(reader: ProtoReader, end: number): number | string | undefined {
  const start = reader.at;
  let dataType: DataType | undefined;
  while (reader.hasMore(end)) {
    const key = reader.varint();
    if (key === DTYPE) dataType = DATA_TYPES.get(reader.varint());
    else if (key !== SHAPE) reader.skip(key, end);
    else if (elementCount(reader, reader.enter(end)) !== 1) return undefined;
  }

  let listed: number | undefined;
  for (reader.at = start; reader.hasMore(end); ) {
    const key = reader.varint();
    if (key === STRINGS) return reader.string(end);
    const isList = key >> 3 === dataType?.listField;
    if (!dataType || !(isList || key === CONTENT)) {
      reader.skip(key, end);
    } else if (key % 8 !== WIRE.bytes) {
      listed = dataType.listed(reader);
    } else {
      const fieldEnd = reader.enter(end);
      if (key === CONTENT && fieldEnd - reader.at === dataType.bytes) return dataType.raw(reader.view, reader.at);
      if (isList && fieldEnd > reader.at) listed = dataType.listed(reader);
      reader.stayWithin(fieldEnd);
      reader.at = fieldEnd;
    }
  }
  return listed;
}

function elementCount(reader: ProtoReader, shapeEnd: number): number {
  let count = 1;
  reader.each(2, shapeEnd, (dimensionEnd) => {
    count *= reader.integerField(DIMENSION_SIZE_FIELD, dimensionEnd);
  });
  return count;
}

function fromBfloat16(bits: number): number {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0]!;
}

function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1 + fraction / 1024) * 2 ** (exponent - 15));
}
