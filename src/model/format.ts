import type { Sink } from './sink.ts';

/** How much of a file's start a format is shown to recognise it. */
export const HEAD_BYTES = 64 * 1024;

/** Where a file's series belong. */
export interface Placement {
  /** The folder, relative to the log directory; `.` for the top. */
  run: string;
  source: string;
}

/** Paths given to a format are relative to the log directory and use `/`. */
export interface Format {
  name: string;
  /** `head` is the first HEAD_BYTES of the file, or all of it. It is never empty. */
  sniff(path: string, head: Buffer): boolean;
  /** By default a file's run is its folder and its source is its name. */
  place?(path: string): Placement;
  open(sink: Sink, path: string): Decoder;
}

export interface Decoder {
  /**
   * Decodes `bytes`, which start at `offset` in the file, and returns the offset to go on from. Whatever lies past
   * that is offered again, with more behind it, so a decoder keeps no partial record. `bytes` is reused afterwards.
   * The result must not depend on where the file was cut into pushes.
   */
  push(bytes: Buffer, offset: number, atEnd: boolean): number;
}
