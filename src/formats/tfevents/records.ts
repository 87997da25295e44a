// Finds the intact records of an event file. Every checksum is verified, and damage costs only the records it touches.

import type { Decoder } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import { noteTrailingZeros, reportDamagedEnd, reportSkipped } from '../framing/damage.ts';
import { ProtoReader } from '../framing/protobuf.ts';
import { EventDecoder } from './events.ts';
import { LargeRecord } from './large-record.ts';
import {
  FOOTER_BYTES,
  HEADER_BYTES,
  holdsIntactRecord,
  isAwaitingFill,
  LARGE_BYTES,
  nextHeader,
  payloadIsIntact,
  payloadLength,
} from './record-frame.ts';
import { ScalarRuns } from './scalar-run.ts';

/** Entering WebAssembly has a fixed cost, which a job that mixes its scalars with histograms would pay at every step. */
const SCALARS_BEFORE_A_RUN = 64;

export class RecordDecoder implements Decoder {
  private readonly events: EventDecoder;
  private large?: LargeRecord;
  /** Where the damage that is being skipped began. */
  private damageAt?: number;
  private hasCaughtUp = false;

  constructor(private readonly sink: Sink) {
    this.events = new EventDecoder(sink);
  }

  push(bytes: Buffer, offset: number, atEnd: boolean): number {
    const reader = new ProtoReader(bytes);
    const runs = ScalarRuns.over(bytes);
    let at = 0;
    // `at` is negative when a large record proves damaged: the search then starts again before this piece.
    while (at >= 0) {
      if (this.large) {
        at = this.continueLarge(this.large, bytes.subarray(at), offset + at) - offset;
        if (this.large) break;
        continue;
      }
      at = this.decodeIntact(reader, at, offset, runs);
      if (at + HEADER_BYTES > bytes.length) return this.pause(bytes, at, offset, atEnd);
      const length = payloadLength(reader.view, at);
      const isCut = length >= 0 && at + HEADER_BYTES + length + FOOTER_BYTES > bytes.length;
      // A length that is wrong yet passes its checksum looks like a cut record, but for the records behind it.
      if (!isCut || holdsIntactRecord(reader.view, at + HEADER_BYTES)) {
        this.damageAt ??= offset + at;
        at = nextHeader(reader.view, at + 1);
      } else if (length > LARGE_BYTES) {
        this.large = new LargeRecord(offset + at, length);
        at += HEADER_BYTES;
      } else {
        return this.pause(bytes, at, offset, atEnd);
      }
    }
    return offset + at;
  }

  /** The hot loop. Returns the position of the first record that is cut or damaged. */
  private decodeIntact(reader: ProtoReader, from: number, offset: number, runs?: ScalarRuns): number {
    const { view } = reader;
    const size = view.byteLength;
    let at = from;
    let scalarsInARow = 0;
    while (at + HEADER_BYTES <= size) {
      if (runs && scalarsInARow === SCALARS_BEFORE_A_RUN) {
        at = runs.decode(at, this.events.tags);
        scalarsInARow = 0;
        continue;
      }
      const length = payloadLength(view, at);
      const start = at + HEADER_BYTES;
      const end = start + length;
      if (length < 0 || end + FOOTER_BYTES > size || !payloadIsIntact(view, start, end)) break;
      if (this.damageAt !== undefined) this.reportDamage(offset + at);
      scalarsInARow = this.events.decodeSimpleScalar(view, start, end) ? scalarsInARow + 1 : 0;
      if (scalarsInARow === 0) this.events.decode(reader, start, end, offset + at);
      at = end + FOOTER_BYTES;
    }
    return at;
  }

  private continueLarge(record: LargeRecord, bytes: Buffer, offset: number): number {
    const progress = record.push(bytes, offset);
    if (progress === 'damaged') {
      this.large = undefined;
      this.damageAt ??= record.start;
      return record.start + 1;
    }
    if ('event' in progress) {
      this.large = undefined;
      if (this.damageAt !== undefined) this.reportDamage(record.start);
      this.events.decode(new ProtoReader(progress.event), 0, progress.event.length, record.start);
    }
    return progress.next;
  }

  /** Damage with nothing intact behind it stays unconsumed where it can, since it may be a write still in flight. */
  private pause(bytes: Buffer, at: number, offset: number, atEnd: boolean): number {
    const { damageAt } = this;
    if (atEnd && !this.hasCaughtUp) this.events.tags.shrink();
    this.hasCaughtUp ||= atEnd;
    if (damageAt === undefined) return offset + at;
    const isInView = damageAt >= offset;
    if (atEnd && isInView && isAwaitingFill(bytes.subarray(damageAt - offset))) noteTrailingZeros(this.sink, damageAt);
    else if (atEnd) reportDamagedEnd(this.sink, damageAt, 'event record');
    if (!isInView || offset + bytes.length - damageAt > LIMITS.lineBytes) return offset + at;
    this.damageAt = undefined;
    return damageAt;
  }

  private reportDamage(intactAt: number): void {
    reportSkipped(this.sink, this.damageAt!, intactAt);
    this.damageAt = undefined;
  }
}
