// How the formats of checksummed records, TensorBoard's and W&B's, report damage.
import type { Sink } from '../../model/sink.ts';

export function reportSkipped(sink: Sink, from: number, to: number): void {
  sink.problem(`a checksum failed: ${to - from} bytes skipped`, from);
}

/** `recordName` is what the format's records are called, such as `event record`. */
export function reportDamagedEnd(sink: Sink, from: number, recordName: string): void {
  sink.leftover(from === 0 ? `no intact ${recordName}` : 'damaged from here to the end', from, 'damage');
}

export function noteTrailingZeros(sink: Sink, from: number): void {
  sink.leftover('the file ends in zeros, which a network file system may yet fill in', from, 'note');
}
