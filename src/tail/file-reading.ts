// One pass over one file, from its first byte to wherever the file has grown.
import { type Advance, BUFFER_BYTES, type Decoder, type SequentialFormat } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import type { FileTarget } from '../model/log-store.ts';
import { EDGE_BYTES, Fingerprint } from './fingerprint.ts';
import type { OpenFile } from './open-file.ts';

const PIECE_BYTES = 1024 * 1024;
/** A decoder must make progress when it is offered this much. */
const LARGEST_PIECE_BYTES = 2 * LIMITS.lineBytes;

const usualPiece = Buffer.allocUnsafeSlow(PIECE_BYTES + EDGE_BYTES);

export class FileReading {
  offset = 0;
  /** Its last line was taken as whole, so it cannot go on if the file grows. */
  isClosed = false;
  /** Whether its decoder has yet to hear that the file is still. */
  awaitsStillness = false;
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

  /** Reads and decodes one piece. `isStill`: the file has not changed for long. */
  advance(file: OpenFile, isStill: boolean): Advance {
    const start = Math.max(0, this.offset - EDGE_BYTES);
    const buffer = this.pieceBytes > PIECE_BYTES ? Buffer.allocUnsafeSlow(this.pieceBytes + EDGE_BYTES) : usualPiece;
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
    this.awaitsStillness = !isStill && this.decoder.endLine !== undefined;
    if (atEnd && isStill && next >= offset && file.sizeBytes % BUFFER_BYTES !== 0) {
      this.endLine(piece.subarray(next - start));
    }
    if (next !== offset || atEnd) this.pieceBytes = PIECE_BYTES;
    else if (this.pieceBytes < LARGEST_PIECE_BYTES) this.pieceBytes *= 2;
    else throw new Error(`the ${this.format.name} decoder is stuck at byte ${offset}`);
    return atEnd && next >= offset ? 'caught-up' : 'more';
  }

  private endLine(rest: Buffer): void {
    if (rest.length > 0 && this.decoder.endLine && !rest.includes(0)) this.target.forgetLeftover();
    this.isClosed = this.decoder.endLine?.(rest, this.offset) ?? false;
  }
}
