// Looks tags up by their bytes. Jobs log them in the same order at every step, so the next is guessed and confirmed.
import { LIMITS } from '../../model/limits.ts';
import type { SeriesWriter, Sink } from '../../model/sink.ts';
import { viewOf } from '../framing/bytes.ts';

interface Spelling {
  /** The bytes as Latin-1. */
  key: string;
  name: string;
  length: number;
  view: DataView;
}

const MOST_SHARED_SPELLINGS = 4096;
/** Shared among files, since the runs of a sweep have the same tags. */
const spellings = new Map<string, Spelling>();

function spellingOf(bytes: Buffer, key: string): Spelling {
  const known = spellings.get(key);
  if (known) return known;
  if (spellings.size >= MOST_SHARED_SPELLINGS) spellings.clear();
  const spelling = { key, name: bytes.toString('utf8'), length: bytes.length, view: viewOf(Uint8Array.from(bytes)) };
  spellings.set(key, spelling);
  return spelling;
}

export class Tag {
  /** TF1's FileWriter names the plugin only with a tag's first value. */
  plugin = '';
  /** The tag that came after this one last time. */
  next: Tag = this;
  private opened?: SeriesWriter;

  constructor(
    readonly spelling: Spelling,
    private readonly sink: Sink,
  ) {}

  get name(): string {
    return this.spelling.name;
  }

  /** The series is created on first use, so a tag that never has a scalar gets none. */
  get writer(): SeriesWriter {
    this.opened ??= this.sink.series(this.name);
    return this.opened;
  }

  append(step: number, wallSec: number, value: number): void {
    this.writer.append(step, wallSec, value);
  }

  isAt(other: DataView, from: number, length: number): boolean {
    if (length !== this.spelling.length) return false;
    const { view } = this.spelling;
    let at = 0;
    for (; at + 4 <= length; at += 4) if (view.getInt32(at, true) !== other.getInt32(from + at, true)) return false;
    for (; at < length; at++) if (view.getUint8(at) !== other.getUint8(from + at)) return false;
    return true;
  }
}

export class Tags {
  private readonly byBytes = new Map<string, Tag>();
  private previous: Tag;

  constructor(private readonly sink: Sink) {
    this.previous = this.lookUp(Buffer.alloc(0));
  }

  at(view: DataView, from: number, length: number): Tag {
    let tag = this.previous.next;
    if (!tag.isAt(view, from, length)) {
      tag = this.lookUp(Buffer.from(view.buffer, view.byteOffset + from, length));
      if (this.hasRoom) this.previous.next = tag;
    }
    this.previous = tag;
    return tag;
  }

  /** Lets go of the tags that can be made again. Most files of a sweep never grow after their first read. */
  shrink(): void {
    for (const [key, tag] of this.byBytes) {
      if (tag.plugin === '') this.byBytes.delete(key);
      tag.next = tag;
    }
    this.previous = this.lookUp(Buffer.alloc(0));
  }

  private get hasRoom(): boolean {
    return this.byBytes.size < 2 * LIMITS.seriesPerFile;
  }

  private lookUp(bytes: Buffer): Tag {
    const key = bytes.toString('latin1');
    const tag = this.byBytes.get(key) ?? new Tag(spellingOf(bytes, key), this.sink);
    if (this.hasRoom) this.byBytes.set(tag.spelling.key, tag);
    return tag;
  }
}
