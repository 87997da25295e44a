// One pass over one file, from its first byte to wherever the file has grown.
import { type Advance, BUFFER_BYTES, type Decoder, type SequentialFormat } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import type { FileTarget } from '../model/log-store.ts';
import { Fingerprint, OVERLAP_BYTES } from './fingerprint.ts';
import type { OpenFile } from './open-file.ts';

const PIECE_BYTES = 1024 * 1024;
/** A decoder must make progress when it is offered this much. */
const LARGEST_PIECE_BYTES = 2 * LIMITS.lineBytes;

const usualPiece = Buffer.allocUnsafeSlow(PIECE_BYTES + OVERLAP_BYTES);

export class FileReading {
  offset = 0;
  /** A last line without a newline was taken as whole, so this reading cannot go on if the file grows. */
  hasTakenLastLine = false;
  /** Whether to call `advance` again once the file is idle, to take such a line. */
  awaitsIdle = false;
  private readonly decoder: Decoder;
  private readonly fingerprint = new Fingerprint();
  private pieceBytes = PIECE_BYTES;

  constructor(
    readonly format: SequentialFormat,
    readonly target: FileTarget,
    path: string,
  ) {
    this.decoder = format.open(target.sink, path);
  }

  /** Reads and decodes one piece. `isIdle`: the file has not changed for a long time. */
  advance(file: OpenFile, isIdle: boolean): Advance {
    const start = Math.max(0, this.offset - OVERLAP_BYTES);
    const buffer = this.pieceBytes > PIECE_BYTES ? Buffer.allocUnsafeSlow(this.pieceBytes + OVERLAP_BYTES) : usualPiece;
    const piece = file.read(buffer.subarray(0, Math.max(0, file.sizeBytes - start)), start);
    // Checked after reading, so that a rewrite between the two cannot mix old bytes with new.
    if (!this.fingerprint.matches(file, piece, start)) return 'rewritten';

    const atEnd = piece.length < buffer.length || start + piece.length >= file.sizeBytes;
    const { offset, target } = this;
    const problemsBefore = target.problemCount();
    target.forgetLeftover();
    const next = this.decoder.push(piece.subarray(offset - start), offset, atEnd);
    this.offset = next;
    if (next > offset) {
      const consumed = piece.subarray(0, next - start);
      this.fingerprint.extend(consumed, start);
      if (target.problemCount() > problemsBefore) this.fingerprint.watchHoles(consumed, start);
    }
    this.awaitsIdle = !isIdle && this.decoder.endLine !== undefined;
    if (atEnd && isIdle && next >= offset && file.sizeBytes % BUFFER_BYTES !== 0) {
      this.endLine(piece.subarray(next - start));
    }
    if (next !== offset || atEnd) this.pieceBytes = PIECE_BYTES;
    else if (this.pieceBytes < LARGEST_PIECE_BYTES) this.pieceBytes *= 2;
    else throw new Error(`the ${this.format.name} decoder is stuck at byte ${offset}`);
    return atEnd && next >= offset ? 'caught-up' : 'more';
  }

  private endLine(rest: Buffer): void {
    if (rest.length > 0 && this.decoder.endLine && !rest.includes(0)) this.target.forgetLeftover();
    this.hasTakenLastLine = this.decoder.endLine?.(rest, this.offset) ?? false;
  }
}
