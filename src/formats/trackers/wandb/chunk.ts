// One chunk of a W&B log: uint32 CRC-32 of the type and data, uint16 length, uint8 type, data.
import { crc32 } from 'node:zlib';
import { fieldKey, WIRE } from '../../framing/protobuf.ts';

export const BLOCK_BYTES = 32 * 1024;
export const CHUNK_HEADER_BYTES = 7;
export const CHUNK = { whole: 1, first: 2, middle: 3, last: 4 } as const;

/** Bytes that a search may checksum for each byte it passes, which keeps it linear on any input. */
const SEARCH_EFFORT = 32;
const RECORD_NUMBER = fieldKey(1, WIRE.varint);

export const chunkType = (bytes: Buffer, at: number): number => bytes[at + 6]!;

/** Where the header at `at` says its chunk ends, or -1 if it is no header. */
export function chunkEnd(bytes: Buffer, at: number): number {
  const type = chunkType(bytes, at);
  const size = CHUNK_HEADER_BYTES + (bytes[at + 4]! | (bytes[at + 5]! << 8));
  return type >= CHUNK.whole && type <= CHUNK.last && size <= BLOCK_BYTES ? at + size : -1;
}

export function isIntact(bytes: Buffer, at: number, end: number): boolean {
  if (end < 0 || end > bytes.length) return false;
  const stored = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  return (crc32(new Uint8Array(bytes.buffer, bytes.byteOffset + at + 6, end - at - 6)) | 0) === stored;
}

/**
 * The first intact chunk from `from` on that starts a record, or -1. It rests on the checksum and not on block
 * boundaries, so it also finds the records behind bytes that were lost or inserted.
 */
export function nextRecordStart(bytes: Buffer, from: number): number {
  let checked = 0;
  for (let at = from; at + CHUNK_HEADER_BYTES <= bytes.length; at++) {
    const type = chunkType(bytes, at);
    if (type !== CHUNK.whole && type !== CHUNK.first) continue;
    const end = chunkEnd(bytes, at);
    if (end < 0 || !startsLikeRecord(bytes, at + CHUNK_HEADER_BYTES, end)) continue;
    if (checked + end - at > SEARCH_EFFORT * (BLOCK_BYTES + at - from)) continue;
    checked += end - at;
    if (isIntact(bytes, at, end)) return at;
  }
  return -1;
}

function startsLikeRecord(bytes: Buffer, start: number, end: number): boolean {
  const key = bytes[start] ?? 0;
  return start === end || key === RECORD_NUMBER || key % 8 === WIRE.bytes;
}
