// Inflates a gzip file a slice at a time, and gives up on a bomb. pako reads the headers and verifies the checksums.
import { Inflate, Z_BLOCK, Z_NO_FLUSH, type ZStream } from 'pako';

const MIB = 1024 * 1024;
const INFLATED_BYTES = 16 * 1024 * MIB;
/** Traces shrink 10 to 40 times, and deflate can reach 1032. */
const INFLATION_RATIO = 600;
const RATIO_COUNTS_FROM_BYTES = 64 * MIB;
/** It inflates to 8 MiB at most. */
export const SLICE_BYTES = 8 * 1024;
const HEAD_SLICE_BYTES = 1024;
/** zlib's way to ask for gzip alone, with the largest window. */
const GZIP_WINDOW_BITS = 16 + 15;

const BAD_CHECKSUM = 'the gzip checksum does not match';
/** By zlib's message. */
const CAUSES: Record<string, string> = {
  'incorrect data check': BAD_CHECKSUM,
  'incorrect length check': BAD_CHECKSUM,
  'incorrect header check': 'bytes that are not gzip follow the data',
};

type ReadBytes = (offset: number, length: number) => Buffer;

/** `complete`: the file ends here and all of it is verified. `cut`: it ends in the middle of the compressed data. */
export type GzipState = 'more' | 'complete' | 'cut' | 'failed';

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b && head[2] === 8;

/** Up to `mostBytes` of what the start of a gzip file holds, unverified. */
export function inflatedHead(head: Buffer, mostBytes: number): Buffer {
  const pieces: Uint8Array[] = [];
  // Z_BLOCK hands over each block as it ends, so a file with a bad checksum is still recognised, and then reported.
  const stream = new GzipStream((bytes) => pieces.push(bytes), Z_BLOCK);
  const read = (offset: number): Buffer => head.subarray(offset, offset + HEAD_SLICE_BYTES);
  while (stream.inflatedBytes < mostBytes && stream.step(read) === 'more');
  return Buffer.concat(pieces).subarray(0, mostBytes);
}

export class GzipStream {
  /** How far the file has been read. */
  offset = 0;
  inflatedBytes = 0;
  failure?: string;
  /** Undefined between members: `cat a.gz b.gz` is one gzip file with two. */
  private inflate?: Inflate;
  private input?: ZStream;

  constructor(
    private readonly take: (bytes: Uint8Array) => void,
    private readonly flush: typeof Z_BLOCK | typeof Z_NO_FLUSH = Z_NO_FLUSH,
  ) {}

  step(read: ReadBytes): GzipState {
    if (this.failure !== undefined) return 'failed';
    const slice = read(this.offset, SLICE_BYTES);
    // Zeros after a member are padding.
    if (!this.inflate && this.offset > 0 && !slice[0]) return 'complete';
    if (slice.length === 0) return 'cut';

    const inflate = this.inflate ?? this.startMember();
    inflate.push(slice, this.flush);
    this.offset += slice.length - (this.input?.avail_in ?? 0);
    this.inflate = inflate.ended ? undefined : inflate;
    if (inflate.err) return this.fail(CAUSES[inflate.msg] ?? `the gzip data is damaged (${inflate.msg})`);
    if (this.inflatedBytes > INFLATED_BYTES) return this.fail(`it inflates to over ${INFLATED_BYTES / 1024 / MIB} GiB`);
    const isBomb = this.inflatedBytes > Math.max(RATIO_COUNTS_FROM_BYTES, INFLATION_RATIO * this.offset);
    return isBomb ? this.fail(`it inflates to over ${INFLATION_RATIO} times its size`) : 'more';
  }

  private startMember(): Inflate {
    const inflate = new Inflate({ windowBits: GZIP_WINDOW_BITS });
    inflate.onStart = (input) => {
      this.input = input;
    };
    inflate.onData = (bytes) => {
      this.inflatedBytes += bytes.length;
      this.take(bytes);
    };
    return inflate;
  }

  private fail(cause: string): GzipState {
    this.failure = cause;
    return 'failed';
  }
}
