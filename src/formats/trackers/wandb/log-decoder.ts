// Joins the chunks of a W&B log into records. Every checksum is verified, and damage costs only the records it touches.

import type { Decoder } from '../../../model/format.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Sink } from '../../../model/sink.ts';
import { lengthWithoutTrailingZeros } from '../../framing/bytes.ts';
import { noteTrailingZeros, reportDamagedEnd, reportSkipped } from '../../framing/damage.ts';
import { ProtoReader } from '../../framing/protobuf.ts';
import { BLOCK_BYTES, CHUNK, CHUNK_HEADER_BYTES, chunkEnd, chunkType, isIntact, nextRecordStart } from './chunk.ts';
import { RecordReader } from './records.ts';

/** `:W&B`, then 0xBEE1. A version byte follows. */
export const MAGIC = Buffer.from('3a572642e1be', 'hex');
const FILE_HEADER_BYTES = MAGIC.length + 1;

/** A record that spans blocks. Its parts are dropped once it is past the limit. */
interface SplitRecord {
  offset: number;
  sizeBytes: number;
  parts: Buffer[];
}

export class LogDecoder implements Decoder {
  private readonly records: RecordReader;
  private split?: SplitRecord;
  /** Where damage began that was too long to leave unconsumed. */
  private longDamageAt?: number;

  constructor(private readonly sink: Sink) {
    this.records = new RecordReader(sink);
  }

  push(bytes: Buffer, offset: number, atEnd: boolean): number {
    const reader = new ProtoReader(bytes);
    let at = offset === 0 ? this.skipFileHeader(bytes) : 0;
    for (;;) {
      if (this.longDamageAt === undefined) at = this.takeIntact(reader, at, offset);
      // A wrong length can look like a chunk that is still being written, but for the records behind it.
      const next = nextRecordStart(bytes, at);
      if (next < 0) return this.pause(bytes, at, offset, atEnd);
      if (this.longDamageAt !== undefined || !isPadding(bytes.subarray(at, next))) {
        reportSkipped(this.sink, this.longDamageAt ?? offset + at, offset + next);
        this.split = this.longDamageAt = undefined;
      }
      at = next;
    }
  }

  private skipFileHeader(bytes: Buffer): number {
    if (bytes.length < FILE_HEADER_BYTES || !bytes.subarray(0, MAGIC.length).equals(MAGIC)) return 0;
    const version = bytes[MAGIC.length];
    if (version !== 0) this.sink.problem(`version ${version} of W&B's log is unknown, and is read as version 0`, 0);
    return FILE_HEADER_BYTES;
  }

  /** The hot loop. Returns the position of the first chunk that is cut or damaged, or of a block's padding. */
  private takeIntact(reader: ProtoReader, from: number, offset: number): number {
    const { bytes } = reader;
    let at = from;
    while (at + CHUNK_HEADER_BYTES <= bytes.length) {
      const end = chunkEnd(bytes, at);
      if (!isIntact(bytes, at, end)) break;
      const type = chunkType(bytes, at);
      if (this.split && (type === CHUNK.whole || type === CHUNK.first)) {
        this.sink.problem('a record without its last part', this.split.offset);
        this.split = undefined;
      }
      if (type === CHUNK.whole) this.records.read(reader, at + CHUNK_HEADER_BYTES, end, offset + at);
      else this.takePart(type, bytes.subarray(at + CHUNK_HEADER_BYTES, end), offset + at);
      at = end;
    }
    return at;
  }

  private takePart(type: number, data: Buffer, offset: number): void {
    if (type === CHUNK.first) this.split = { offset, sizeBytes: 0, parts: [] };
    const { split } = this;
    if (!split) {
      if (type === CHUNK.last) this.sink.problem('a record without its first part', offset);
      return;
    }
    split.sizeBytes += data.length;
    const fits = split.sizeBytes <= LIMITS.lineBytes;
    if (fits) split.parts.push(Buffer.from(data));
    else split.parts = [];
    if (type !== CHUNK.last) return;
    this.split = undefined;
    if (fits) this.records.read(new ProtoReader(Buffer.concat(split.parts)), 0, split.sizeBytes, split.offset);
    else this.sink.problem(`a record larger than ${LIMITS.lineBytes >> 20} MiB is skipped`, split.offset);
  }

  /** Damage with nothing intact behind it stays unconsumed where it can, since it may be a write still in flight. */
  private pause(bytes: Buffer, at: number, offset: number, atEnd: boolean): number {
    const isLong = bytes.length - at > LIMITS.lineBytes;
    if (isLong) this.longDamageAt ??= offset + at;
    if (atEnd) this.describeLeftover(bytes.subarray(at), offset + at);
    return offset + (this.longDamageAt === undefined ? at : Math.max(at, bytes.length - BLOCK_BYTES));
  }

  private describeLeftover(rest: Buffer, offset: number): void {
    const leftInBlock = BLOCK_BYTES - (offset % BLOCK_BYTES);
    const chunk = leftInBlock < CHUNK_HEADER_BYTES ? rest.subarray(leftInBlock) : rest;
    const isCutAt = (length: number): boolean => length < CHUNK_HEADER_BYTES || chunkEnd(chunk, 0) > length;

    if (this.longDamageAt !== undefined || !isCutAt(lengthWithoutTrailingZeros(chunk))) {
      reportDamagedEnd(this.sink, this.longDamageAt ?? offset, 'W&B record');
    } else if (!isCutAt(chunk.length)) {
      noteTrailingZeros(this.sink, offset);
    }
  }
}

/** A block ends in zeros when it has no room for another chunk's header. */
const isPadding = (gap: Buffer): boolean => gap.length < CHUNK_HEADER_BYTES && gap.every((byte) => byte === 0);
