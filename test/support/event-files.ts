// Writes event files, sharing no code with the reader.

const TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0x82f63b78 : crc >>> 1;
  return crc;
});

function maskedCrc(bytes) {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  crc = ~crc;
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return masked;
}

export function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export const intField = (field, value) => Buffer.concat([varint(field * 8), varint(value)]);
export const doubleField = (field, value) =>
  Buffer.concat([varint(field * 8 + 1), Buffer.from(Float64Array.of(value).buffer)]);
export const floatField = (field, value) =>
  Buffer.concat([varint(field * 8 + 5), Buffer.from(Float32Array.of(value).buffer)]);

export function bytesField(field, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([varint(field * 8 + 2), varint(body.length), body]);
}

export function recordHeader(length) {
  const header = Buffer.alloc(8);
  header.writeBigUInt64LE(BigInt(length));
  return Buffer.concat([header, maskedCrc(header)]);
}

export const record = (payload) => Buffer.concat([recordHeader(payload.length), payload, maskedCrc(payload)]);

export function event(step, wallSec, ...fields) {
  return record(Buffer.concat([doubleField(1, wallSec), ...(step === 0 ? [] : [intField(2, step)]), ...fields]));
}

export const simpleValue = (tag, value) => bytesField(1, bytesField(1, tag), floatField(2, value));
export const summary = (...values) => bytesField(5, ...values);
export const fileVersion = (wallSec) => event(0, wallSec, bytesField(3, 'brain.Event:2'));
export const scalar = (tag, step, value, wallSec) => event(step, wallSec, summary(simpleValue(tag, value)));
export const purge = (step, wallSec) => event(step, wallSec, bytesField(7, intField(1, 1)));

export const START_SEC = 1_790_000_000;

/** Steps `from` to `to`, `stepSec` apart from `startSec` on. `values` maps a step to its tags' values. */
export function scalars({ from = 1, to, startSec = START_SEC, stepSec = 1, values = (step) => ({ loss: step }) }) {
  const records = [];
  for (let step = from; step <= to; step++) {
    const wallSec = startSec + (step - from) * stepSec;
    for (const [tag, value] of Object.entries(values(step))) records.push(scalar(tag, step, value, wallSec));
  }
  return Buffer.concat(records);
}

export const eventFile = (options) => Buffer.concat([fileVersion(options.startSec ?? START_SEC), scalars(options)]);
