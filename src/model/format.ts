import type { FormatTraits } from './format-traits.ts';
import type { Sink } from './sink.ts';

/** How much of a file's start a format is shown to recognise it. */
export const HEAD_BYTES = 64 * 1024;

/** The most that a format can ask to see instead. */
export const LONGEST_HEAD_BYTES = 4 * 1024 * 1024;

/** A file whose size is a multiple of this was most likely cut in mid-line by its writer's buffer. */
export const BUFFER_BYTES = 4096;

/** Where a file's series belong. */
export interface Placement {
  /** The run's folder. */
  folder: string;
  source: string;
}

/** One of several files that each hold a run's whole history. It has no time, since a copy changes that. */
export interface Alternative {
  path: string;
  sizeBytes: number;
  /** Shorter than `length` at the end of the file, and empty if it cannot be read. */
  read(offset: number, length: number): Buffer;
}

/** Paths given to a format are absolute. */
interface Recognised {
  name: string;
  traits: FormatTraits;
  /** `head` is the first HEAD_BYTES of the file, or all of it. It is never empty. */
  sniff(path: string, head: Buffer, sizeBytes: number): boolean;
  /** Asked when no format knows a file by its head: how long a head it would like to see instead, or 0. */
  longerHeadBytes?(path: string, head: Buffer): number;
  /** Set when `sniff` rests on a name or magic number, so that more bytes cannot change the answer. */
  sniffIsFinal?: boolean;
  /** By default a file's run is its folder and its source is its name. */
  place?(path: string): Placement;
  /** For files of one run that each hold everything: best first. Only the first that can be read is used. */
  rankAlternatives?<File extends Alternative>(alternatives: File[]): File[];
}

export interface SequentialFormat extends Recognised {
  /**
   * By default a file is taken to grow by appending. A `whole` file is read from its start on every change, and while
   * a reading ends in damaged leftovers, as it does mid-write, the last good one stays for a moment.
   */
  mode?: 'append' | 'whole';
  /** Its lines do not show whether they are whole, so a last one without a newline waits until the file is idle. */
  hasPlainLines?: boolean;
  open(sink: Sink, path: string): Decoder;
}

/** A database, whose decoder picks the pages it needs. */
export interface PagedFormat extends Recognised {
  mode: 'paged';
  open(sink: Sink, path: string): PagedDecoder;
}

export type Format = SequentialFormat | PagedFormat;

export function placeOf(path: string, format: Format): Placement {
  const cut = path.lastIndexOf('/');
  return format.place?.(path) ?? { folder: path.slice(0, cut) || '/', source: path.slice(cut + 1) };
}

/** The formats to try, in order, and what is not worth opening. */
export interface Catalogue {
  formats: readonly Format[];
  /** Why a file or folder can be passed over by its name, and by the names that it `isBeside`. */
  passOver(path: string, isFolder: boolean, isBeside?: (name: string) => boolean): string | undefined;
  /** Whether a log is left unread after all. */
  leavesOut?(path: string, format: Format): boolean;
}

export interface Decoder {
  /**
   * Decodes `bytes`, which start at `offset` in the file, and returns the offset to go on from. Whatever lies past
   * that is offered again, with more behind it, so a decoder keeps no partial record. `bytes` is reused afterwards.
   * The result must not depend on where the file was cut into pushes. `atEnd` means that no more is there for now.
   */
  push(bytes: Buffer, offset: number, atEnd: boolean): number;
  /**
   * Takes `rest`, which the last push left over, as a whole line. If that returns true, nothing more may be pushed:
   * a file that grows after all is read again.
   */
  endLine?(rest: Buffer, offset: number): boolean;
}

/** Plain reads: no lock is taken and nothing is created. The file can change between any two of them. */
export interface PagedFile {
  /** Changes with the file's size and time. */
  stamp: string;
  /** A new buffer, shorter than `length` at the end of the file. */
  read(offset: number, length: number): Buffer;
  /** The same from the file whose name is this one's plus `suffix`, if there is one. */
  readBeside(suffix: string, offset: number, length: number): Buffer | undefined;
}

/**
 * `more`: call again soon. `busy`: a write got in the way, so nothing was said to the sink; try again.
 * `rewritten`: what was said no longer holds, so start over with a new decoder.
 */
export type Advance = 'more' | 'caught-up' | 'unchanged' | 'busy' | 'rewritten';

export interface PagedDecoder {
  /** Called at every poll. Does a few milliseconds of work at most. */
  advance(file: PagedFile): Advance;
}
