import type { Sink } from './sink.ts';

/** How much of a file's start a format is shown to recognise it. */
export const HEAD_BYTES = 64 * 1024;

/** Where a file's series belong. */
export interface Placement {
  /** The run's folder. */
  folder: string;
  source: string;
}

/** Paths given to a format are absolute. */
export interface Format {
  name: string;
  /** `head` is the first HEAD_BYTES of the file, or all of it. It is never empty. */
  sniff(path: string, head: Buffer): boolean;
  /** Set when `sniff` rests on a name or magic number, so that more bytes cannot change the answer. */
  sniffIsFinal?: boolean;
  /** By default a file's run is its folder and its source is its name. */
  place?(path: string): Placement;
  open(sink: Sink, path: string): Decoder;
}

/** The formats to try, in order, and what is not worth opening. */
export interface Catalogue {
  formats: readonly Format[];
  /** Why a file or folder can be passed over by its name alone. */
  passOver(path: string, isFolder: boolean): string | undefined;
}

export interface Decoder {
  /**
   * Decodes `bytes`, which start at `offset` in the file, and returns the offset to go on from. Whatever lies past
   * that is offered again, with more behind it, so a decoder keeps no partial record. `bytes` is reused afterwards.
   * The result must not depend on where the file was cut into pushes.
   */
  push(bytes: Buffer, offset: number, atEnd: boolean): number;
}
