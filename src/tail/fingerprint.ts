// Keeps checksums of a few byte ranges that were read, to notice when a file is rewritten rather than appended to.
import { crc32 } from 'node:zlib';
import type { OpenFile } from './open-file.ts';

const CHECKED_HEAD_BYTES = 1024;
/** The bytes just before the read position, which are read again with each new piece. */
export const OVERLAP_BYTES = 256;
const HOLE = Buffer.alloc(32);
const MOST_HOLES = 8;

interface CheckedRange {
  offset: number;
  length: number;
  crc: number;
}

const checkedRangeOf = (bytes: Buffer, offset: number): CheckedRange => ({
  offset,
  length: bytes.length,
  crc: crc32(bytes),
});
const NOTHING = checkedRangeOf(Buffer.alloc(0), 0);
const scratch = Buffer.allocUnsafe(CHECKED_HEAD_BYTES);

export class Fingerprint {
  private head = NOTHING;
  private overlap = NOTHING;
  private readonly holes: CheckedRange[] = [];

  /** `piece` was read from `offset` and includes the bytes just before the read position. */
  matches(file: OpenFile, piece: Buffer, offset: number): boolean {
    return [this.overlap, this.head, ...this.holes].every(({ offset: start, length, crc }) => {
      const isInPiece = start >= offset && start + length <= offset + piece.length;
      const bytes = isInPiece
        ? piece.subarray(start - offset, start - offset + length)
        : file.read(scratch.subarray(0, length), start);
      return bytes.length === length && crc32(bytes) === crc;
    });
  }

  /** `consumed` starts at `offset` and ends at the new read position. */
  extend(consumed: Buffer, offset: number): void {
    const overlapAt = Math.max(0, consumed.length - OVERLAP_BYTES);
    this.overlap = checkedRangeOf(consumed.subarray(overlapAt), offset + overlapAt);
    const { length, crc } = this.head;
    if (length >= CHECKED_HEAD_BYTES || offset > length) return;
    const more = consumed.subarray(length - offset, CHECKED_HEAD_BYTES - offset);
    if (more.length > 0) this.head = { offset: 0, length: length + more.length, crc: crc32(more, crc) };
  }

  /** NFS can show later pages before earlier ones, so zeros in a damaged part may yet be filled in. */
  watchHoles(consumed: Buffer, offset: number): void {
    for (let at = consumed.indexOf(HOLE); at >= 0 && this.holes.length < MOST_HOLES; at = consumed.indexOf(HOLE, at)) {
      this.holes.push(checkedRangeOf(HOLE, offset + at));
      while (consumed[at] === 0) at++;
    }
  }
}
