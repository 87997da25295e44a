// Inflates a gzip file a slice at a time, and checks each member against its trailer, which fflate's Gunzip does not.
import { crc32 } from 'node:zlib';
import { Inflate } from 'fflate';

const MIB = 1024 * 1024;
const INFLATED_BYTES = 16 * 1024 * MIB;
/** Traces shrink 10 to 40 times, and deflate's utmost is 1032. */
const INFLATION_RATIO = 600;
const RATIO_COUNTS_FROM_BYTES = 64 * MIB;
/** It inflates to 8 MiB at most. */
export const SLICE_BYTES = 8 * 1024;
const LONGEST_HEADER_BYTES = 128 * 1024;
const TRAILER_BYTES = 8;
const FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16 } as const;

export type ReadBytes = (offset: number, length: number) => Buffer;

/** `complete`: the file ends here and all of it is verified. `cut`: it ends within a member. */
export type Progress = 'more' | 'complete' | 'cut' | 'failed';

/** fflate has no public way to tell that the stream has ended, or where. */
interface InflateState {
  /** Whether the last block has begun, the codes of an unfinished block, and the bits used of `p[0]`. */
  s: { f?: number; l?: unknown; p: number };
  /** The input that is not used yet. */
  p: Uint8Array;
}

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b && head[2] === 8;

export class GzipStream {
  /** How far the file has been read. */
  offset = 0;
  inflatedBytes = 0;
  failure?: string;
  private member?: { inflate?: Inflate; crc: number; sizeBytes: number };

  constructor(private readonly take: (bytes: Uint8Array) => void) {}

  step(read: ReadBytes, sliceBytes = SLICE_BYTES): Progress {
    if (this.failure !== undefined) return 'failed';
    if (!this.member) return this.header(read);
    return this.member.inflate ? this.body(this.member.inflate, read(this.offset, sliceBytes)) : this.trailer(read);
  }

  private header(read: ReadBytes): Progress {
    const start = read(this.offset, 3);
    // Zeros after a member are padding.
    if (this.offset > 0 && !start[0]) return 'complete';
    if (start.length < 3) return 'cut';
    if (!isGzip(start)) return this.fail('bytes that are not gzip follow the data');
    const short = headerLength(read(this.offset, 1024));
    const length = short ?? headerLength(read(this.offset, LONGEST_HEADER_BYTES));
    if (length === undefined) return 'cut';
    this.offset += length;
    const member: NonNullable<GzipStream['member']> = { crc: 0, sizeBytes: 0 };
    member.inflate = new Inflate((bytes) => {
      // Given no bytes, Node's crc32 can forget the running value.
      if (bytes.length === 0) return;
      member.crc = crc32(bytes, member.crc);
      member.sizeBytes += bytes.length;
      this.inflatedBytes += bytes.length;
      this.take(bytes);
    });
    this.member = member;
    return 'more';
  }

  private body(inflate: Inflate, slice: Buffer): Progress {
    if (slice.length === 0) return 'cut';
    this.offset += slice.length;
    try {
      inflate.push(slice);
    } catch (error) {
      // fflate's own errors have a numeric code.
      if (typeof (error as { code?: unknown }).code !== 'number') throw error;
      return this.fail(`the gzip data is damaged (${(error as Error).message})`);
    }
    const { s: state, p: unused } = inflate as unknown as InflateState;
    if (state.f && !state.l) {
      this.offset -= unused.length - Math.sign(state.p);
      this.member!.inflate = undefined;
    }
    if (this.inflatedBytes > INFLATED_BYTES) return this.fail(`it inflates to over ${INFLATED_BYTES / 1024 / MIB} GiB`);
    const isBomb = this.inflatedBytes > Math.max(RATIO_COUNTS_FROM_BYTES, INFLATION_RATIO * this.offset);
    return isBomb ? this.fail(`it inflates to over ${INFLATION_RATIO} times its size`) : 'more';
  }

  private trailer(read: ReadBytes): Progress {
    const trailer = read(this.offset, TRAILER_BYTES);
    if (trailer.length < TRAILER_BYTES) return 'cut';
    const { crc, sizeBytes } = this.member!;
    this.offset += TRAILER_BYTES;
    this.member = undefined;
    const isSound = trailer.readUInt32LE(0) === crc && trailer.readUInt32LE(4) === sizeBytes % 2 ** 32;
    return isSound ? 'more' : this.fail('the gzip checksum does not match');
  }

  private fail(cause: string): Progress {
    this.failure = cause;
    return 'failed';
  }
}

/** Undefined when the header is not all there. */
function headerLength(bytes: Buffer): number | undefined {
  if (bytes.length < 12) return undefined;
  const flags = bytes[3]!;
  let length = flags & FLAG.extra ? 12 + bytes.readUInt16LE(10) : 10;
  for (const text of [FLAG.name, FLAG.comment]) {
    if (flags & text) length = bytes.indexOf(0, length) + 1;
    if (length === 0) return undefined;
  }
  length += flags & FLAG.headerCrc;
  return length <= bytes.length ? length : undefined;
}
