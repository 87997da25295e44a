// Writes W&B logs, sharing no code with the reader.
import { crc32 } from 'node:zlib';
import { bytesField, intField } from '../../support/event-files.ts';

export const BLOCK = 32768;

function chunk(type, data) {
  const header = Buffer.alloc(6);
  const body = Buffer.concat([Buffer.of(type), data]);
  header.writeUInt32LE(crc32(body));
  header.writeUInt16LE(data.length, 4);
  return Buffer.concat([header, body]);
}

export function wandbLog(records) {
  const pieces = [Buffer.from('3a572642e1be00', 'hex')];
  let size = 7;
  const write = (piece) => {
    pieces.push(piece);
    size += piece.length;
  };
  for (const record of records) {
    if (BLOCK - (size % BLOCK) < 7) write(Buffer.alloc(BLOCK - (size % BLOCK)));
    for (let [at, isFirst] = [0, true]; isFirst || at < record.length; isFirst = false) {
      const data = record.subarray(at, at + BLOCK - (size % BLOCK) - 7);
      at += data.length;
      const isLast = at === record.length;
      write(chunk(isFirst ? (isLast ? 1 : 2) : isLast ? 4 : 3, data));
    }
  }
  return Buffer.concat(pieces);
}

/** A string is written as `key` and a list as `nested_key`. */
export function item(name, json) {
  const fields = Array.isArray(name) ? name.map((part) => bytesField(2, part)) : [bytesField(1, name)];
  return bytesField(1, ...fields, bytesField(16, String(json)));
}

export const history = (...items) => bytesField(2, ...items);
export const row = (step, ...items) =>
  history(...items, item(['_timestamp'], 1_790_000_000 + step), item(['_step'], step));
export const config = (...items) => bytesField(5, ...items);
export const exit = (code) => bytesField(18, ...(code === 0 ? [] : [intField(1, code)]));

/** A record of exactly this size that says nothing. */
export const filler = (size) => bytesField(13, Buffer.alloc(size - (size > 16386 ? 4 : 3), 'x'));
