import type { Advance, PagedDecoder, PagedFile, PagedFormat } from '../model/format.ts';
import type { Reading } from '../model/library.ts';
import { type OpenFile, withFile } from './open-file.ts';
import { asSystemError, isGone } from './system-error.ts';
import type { Entry } from './walker.ts';

/** A commit takes a few milliseconds, and a command that reads once has no later poll to wait for. */
const BUSY_PATIENCE_MS = 1000;

/** One decoder's view of a database file. */
export class PagedReading {
  private readonly decoder: PagedDecoder;
  private busySinceMs?: number;

  constructor(
    readonly format: PagedFormat,
    readonly target: Reading,
    private readonly entry: Entry,
  ) {
    this.decoder = format.open(target.sink, entry.path);
  }

  advance(file: OpenFile): Advance {
    const advance = this.decoder.advance({ read: pageReader(file), readBeside: this.readBeside });
    this.busySinceMs = advance === 'busy' ? (this.busySinceMs ?? performance.now()) : undefined;
    if (this.busySinceMs === undefined) return advance;
    return performance.now() - this.busySinceMs < BUSY_PATIENCE_MS ? 'busy' : 'caught-up';
  }

  private readonly readBeside: PagedFile['readBeside'] = (suffix, offset, length) => {
    try {
      const path = Buffer.concat([Buffer.from(this.entry.systemPath), Buffer.from(suffix)]);
      return withFile(path, (file) => pageReader(file)(offset, length));
    } catch (error) {
      if (isGone(asSystemError(error))) return undefined;
      throw error;
    }
  };
}

function pageReader(file: OpenFile): PagedFile['read'] {
  return (offset, length) => file.read(Buffer.allocUnsafe(length), offset);
}
