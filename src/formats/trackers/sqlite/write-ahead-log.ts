// The `-wal` file, whose committed frames are newer than the database file's pages. The `-shm` index is not used.
import type { PagedFile } from '../../../model/format.ts';
import { viewOf } from '../../framing/bytes.ts';
import type { Overlay } from './pages.ts';

const SUFFIX = '-wal';
/** Magic number, version, page size, checkpoint count, two salts, two checksums. */
const HEADER_BYTES = 32;
/** Page number, page count if this frame commits, the header's salts, two checksums. */
const FRAME_HEADER_BYTES = 24;
const MAGIC = { littleEndian: 0x377f0682, bigEndian: 0x377f0683 };
const FRAMES_PER_READ = 32;
/** About the size at which SQLite starts the log afresh. */
const BYTES_PER_TURN = 4 * 1024 * 1024;

/** A place between frames, and the checksum of everything before it. */
interface Position {
  offset: number;
  sums: [number, number];
}

/** The log's header, whose salts change each time the log is started afresh. */
export function walHeader(file: PagedFile): Buffer | undefined {
  const header = file.readBeside(SUFFIX, 0, HEADER_BYTES);
  if (header?.length !== HEADER_BYTES || !Object.values(MAGIC).includes(header.readUInt32BE(0))) return undefined;
  return endsInSums(header, extendSums([0, 0], header.subarray(0, 24), isLittleEndian(header))) ? header : undefined;
}

export class WriteAheadLog {
  private readonly offsets = new Map<number, number>();
  private readonly uncommitted = new Map<number, number>();
  private committed: Position;
  private scanned: Position;
  private readonly frameBytes: number;

  constructor(
    readonly header: Buffer,
    private readonly pageBytes: number,
  ) {
    this.committed = { offset: HEADER_BYTES, sums: [header.readInt32BE(24), header.readInt32BE(28)] };
    this.scanned = this.committed;
    this.frameBytes = FRAME_HEADER_BYTES + pageBytes;
  }

  /** Takes in new frames, and returns whether it got to the last. */
  catchUp(file: PagedFile): boolean {
    if (!this.canResumeScan(file)) {
      this.scanned = this.committed;
      this.uncommitted.clear();
    }
    const stopOffset = this.scanned.offset + BYTES_PER_TURN;
    while (this.scanned.offset < stopOffset) {
      const frames = file.readBeside(SUFFIX, this.scanned.offset, FRAMES_PER_READ * this.frameBytes) ?? Buffer.alloc(0);
      for (let at = 0; at < FRAMES_PER_READ * this.frameBytes; at += this.frameBytes) {
        if (!this.takeFrame(frames.subarray(at, at + this.frameBytes))) return true;
      }
    }
    return false;
  }

  overlay(file: PagedFile): Overlay {
    return {
      version: `${this.header.toString('hex')} ${this.committed.offset}`,
      read: (page) => {
        const offset = this.offsets.get(page);
        return offset === undefined ? undefined : file.readBeside(SUFFIX, offset, this.pageBytes);
      },
      // A checkpoint copies only pages that are in the log, and frames are overwritten only under a new header.
      stillHolds: (fromFile) =>
        this.catchUp(file) &&
        [...fromFile.keys()].every((page) => !this.offsets.has(page)) &&
        walHeader(file)?.equals(this.header) === true,
    };
  }

  /** Frames that are not committed may be overwritten, so they are scanned again unless there are very many. */
  private canResumeScan(file: PagedFile): boolean {
    const { offset, sums } = this.scanned;
    if (offset - this.committed.offset < BYTES_PER_TURN) return false;
    const last = file.readBeside(SUFFIX, offset - this.frameBytes, FRAME_HEADER_BYTES);
    return last?.length === FRAME_HEADER_BYTES && endsInSums(last, sums);
  }

  private takeFrame(frame: Buffer): boolean {
    if (frame.length < this.frameBytes || !frame.subarray(8, 16).equals(this.header.subarray(16, 24))) return false;
    const littleEndian = isLittleEndian(this.header);
    const afterHeader = extendSums(this.scanned.sums, frame.subarray(0, 8), littleEndian);
    const sums = extendSums(afterHeader, frame.subarray(FRAME_HEADER_BYTES), littleEndian);
    if (!endsInSums(frame.subarray(0, FRAME_HEADER_BYTES), sums)) return false;

    this.uncommitted.set(frame.readUInt32BE(0), this.scanned.offset + FRAME_HEADER_BYTES);
    this.scanned = { offset: this.scanned.offset + this.frameBytes, sums };
    if (frame.readUInt32BE(4) !== 0) {
      for (const [page, offset] of this.uncommitted) this.offsets.set(page, offset);
      this.uncommitted.clear();
      this.committed = this.scanned;
    }
    return true;
  }
}

const isLittleEndian = (header: Buffer): boolean => header.readUInt32BE(0) === MAGIC.littleEndian;

function endsInSums(header: Buffer, [first, second]: Position['sums']): boolean {
  return header.readInt32BE(header.length - 8) === first && header.readInt32BE(header.length - 4) === second;
}

function extendSums(sums: Position['sums'], bytes: Buffer, littleEndian: boolean): Position['sums'] {
  const view = viewOf(bytes);
  let [first, second] = sums;
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + view.getInt32(at, littleEndian) + second) | 0;
    second = (second + view.getInt32(at + 4, littleEndian) + first) | 0;
  }
  return [first, second];
}
