// TFRecord framing: uint64 length | masked CRC of the length | payload | masked CRC of the payload.

import { LIMITS } from '../../model/limits.ts';
import { lengthWithoutTrailingZeros, viewOf } from '../framing/bytes.ts';
import { CRC_START, extendCrc, maskCrc } from '../framing/crc32c.ts';

export const HEADER_BYTES = 12;
export const FOOTER_BYTES = 4;
/** A record past this is streamed, and a field past it is passed over. */
export const LARGE_BYTES = 512 * 1024;

// Scalar records are short, so the checksums of their lengths are looked up.
export const SHORT_LENGTH_CRCS = Int32Array.from({ length: 256 }, (_, length) => {
  const view = new DataView(new ArrayBuffer(8));
  view.setUint32(0, length, true);
  return maskCrc(extendCrc(CRC_START, view, 0, 8));
});

/** The payload length of the header at `at`, or -1 if no sound header is there. */
export function payloadLength(view: DataView, at: number): number {
  if (view.getInt32(at + 4, true) !== 0) return -1;
  const length = view.getUint32(at, true);
  if (length >= LIMITS.eventRecordBytes) return -1;
  const expected = length < 256 ? SHORT_LENGTH_CRCS[length] : maskCrc(extendCrc(CRC_START, view, at, at + 8));
  return view.getInt32(at + 8, true) === expected ? length : -1;
}

export function payloadIsIntact(view: DataView, from: number, to: number): boolean {
  return maskCrc(extendCrc(CRC_START, view, from, to)) === view.getInt32(to, true);
}

/** Whether a whole, intact record starts anywhere from `from` on. */
export function holdsIntactRecord(view: DataView, from: number): boolean {
  for (let at = from; at + HEADER_BYTES + FOOTER_BYTES <= view.byteLength; at++) {
    const length = payloadLength(view, at);
    const end = at + HEADER_BYTES + length;
    if (length > 0 && end + FOOTER_BYTES <= view.byteLength && payloadIsIntact(view, at + HEADER_BYTES, end))
      return true;
  }
  return false;
}

/** Whether `rest` is the start of one record and then zeros, as NFS shows a write that has not fully arrived. */
export function isAwaitingFill(rest: Buffer): boolean {
  const written = lengthWithoutTrailingZeros(rest);
  if (rest.length - written < 2) return false;
  return written < HEADER_BYTES || written < HEADER_BYTES + payloadLength(viewOf(rest), 0) + FOOTER_BYTES;
}

/** The next position before `to` that holds a sound header, or too few bytes to tell. */
export function nextHeader(view: DataView, from: number, to = view.byteLength): number {
  let at = from;
  while (at + HEADER_BYTES <= to && payloadLength(view, at) < 0) at++;
  return at;
}
