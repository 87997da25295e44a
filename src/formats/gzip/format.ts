// The gzipped form of a format. Nothing is shown until its checksum has been verified.
// It is paged, because only a paged decoder can stop short of the file's end and be called again: the last piece of
// an appended file would have to be inflated in one go, and a megabyte can hold a gigabyte.
import { crc32 } from 'node:zlib';
import {
  type Advance,
  BUFFER_BYTES,
  HEAD_BYTES,
  type PagedDecoder,
  type PagedFile,
  type PagedFormat,
  type SequentialFormat,
} from '../../model/format.ts';
import type { Sink } from '../../model/sink.ts';
import { CarryOver } from '../framing/carry-over.ts';
import { type GzipState, GzipStream, inflatedHead, isGzip, SLICE_BYTES } from './stream.ts';

const INFLATED_BYTES_PER_TURN = 1024 * 1024;
const SLICES_PER_TURN = 64;
/** The last bytes read are checked at each poll. They include gzip's checksum, so any rewrite changes them. */
const OVERLAP_BYTES = 64;

/** `holdsBack`: the format's decoder shows nothing before `atEnd`, so it can read while the checksum is computed. */
export function gzipped(format: SequentialFormat, { holdsBack }: { holdsBack: boolean }): PagedFormat {
  return {
    name: format.name,
    traits: format.traits,
    mode: 'paged',
    place: format.place,
    sniff: (path, head, sizeBytes) =>
      isGzip(head) && format.sniff(path.replace(/\.gz$/, ''), inflatedHead(head, HEAD_BYTES), sizeBytes),
    open: (sink, path) => new GzipDecoder(sink, new CarryOver(format.open(sink, path)), holdsBack),
  };
}

class GzipDecoder implements PagedDecoder {
  /**
   * Inflates the file once to verify it, before `reader` inflates it for the decoder. With `holdsBack` they are one.
   */
  private readonly checker: GzipStream;
  private readonly reader: GzipStream;
  private overlap = { from: 0, length: 0, crc: 0 };
  private stoppedAt?: string;
  private wasCut = false;
  private hasTakenLastLine = false;

  constructor(
    private readonly sink: Sink,
    private readonly content: CarryOver,
    holdsBack: boolean,
  ) {
    this.reader = new GzipStream((bytes) => content.write(bytes, false));
    this.checker = holdsBack ? this.reader : new GzipStream(() => {});
  }

  advance(file: PagedFile): Advance {
    const { checker, reader, overlap } = this;
    if (overlap.length > 0 && crc32(file.read(overlap.from, overlap.length)) !== overlap.crc) return 'rewritten';
    const checked = takeTurn(checker, file);
    // Starting over is the only way to withdraw the note that the file is cut short.
    if (checked === 'complete' && this.wasCut) return 'rewritten';
    if (this.hasTakenLastLine && checker.offset > reader.offset) return 'rewritten';
    const progress = checked === 'complete' ? takeTurn(reader, file) : checked;
    this.rememberOverlap(file, progress === 'failed' ? 2 * SLICE_BYTES : OVERLAP_BYTES);
    if (progress === 'more') return 'more';

    const stopsAt = `${progress} ${checker.offset}`;
    if (stopsAt === this.stoppedAt) return 'unchanged';
    this.wasCut = progress === 'cut';
    this.stoppedAt = stopsAt;
    if (progress === 'complete') this.finish();
    else if (this.wasCut)
      this.sink.leftover('the gzip stream is cut short, so it is waited for', checker.offset, 'note');
    else this.sink.leftover(`${checker.failure ?? reader.failure}, so the file is skipped`, checker.offset, 'damage');
    return 'caught-up';
  }

  /** A gzip file that is complete is no longer being written, so a last line without a newline is whole. */
  private finish(): void {
    if (this.reader.inflatedBytes % BUFFER_BYTES !== 0) this.hasTakenLastLine ||= this.content.endLine();
    if (!this.hasTakenLastLine) this.content.write(Buffer.alloc(0), true);
  }

  private rememberOverlap(file: PagedFile, mostBytes: number): void {
    const from = Math.max(0, this.checker.offset - mostBytes);
    const length = this.checker.offset - from;
    if (from === this.overlap.from && length === this.overlap.length) return;
    this.overlap = { from, length, crc: crc32(file.read(from, length)) };
  }
}

function takeTurn(stream: GzipStream, file: PagedFile): GzipState {
  const untilBytes = stream.inflatedBytes + INFLATED_BYTES_PER_TURN;
  for (let slices = 0; slices < SLICES_PER_TURN && stream.inflatedBytes < untilBytes; slices++) {
    const progress = stream.step(file.read);
    if (progress !== 'more') return progress;
  }
  return 'more';
}
