// Streams a record too large to hold, such as a batch of images. Its small fields are kept, since one event can carry
// scalars beside images; the rest only passes through the checksum.
import { LIMITS } from '../../model/limits.ts';
import { CRC_START, extendCrc, maskCrc } from '../framing/crc32c.ts';
import { MalformedMessage, ProtoReader, WIRE } from '../framing/protobuf.ts';
import { EVENT } from './fields.ts';
import { FOOTER_BYTES, HEADER_BYTES, holdsIntactRecord, LARGE_BYTES } from './record-frame.ts';

const LONGEST_FIELD_HEADER = 20;
// Left unconsumed at the end of a push, so that small records hidden by a wrong length are seen whole.
const LOOKBACK_BYTES = 4096;

type LargeRecordResult = { next: number } | { event: Buffer; next: number } | 'damaged';

export class LargeRecord {
  private readonly payloadEnd: number;
  private readonly kept: Buffer[] = [];
  private keptBytes = 0;
  private crc = CRC_START;
  private summaryEnd = 0;
  private skipUntil = 0;

  constructor(
    readonly start: number,
    length: number,
  ) {
    this.payloadEnd = start + HEADER_BYTES + length;
  }

  /** `bytes` start at `offset`, inside the payload. */
  push(bytes: Buffer, offset: number): LargeRecordResult {
    const reader = new ProtoReader(bytes);
    const payloadEnd = this.payloadEnd - offset;
    const endIsInView = payloadEnd + FOOTER_BYTES <= bytes.length;
    if (!endIsInView && holdsIntactRecord(reader.view, 0)) return 'damaged';
    try {
      this.walk(reader, offset, endIsInView ? payloadEnd : bytes.length - LOOKBACK_BYTES, endIsInView);
    } catch (error) {
      if (error instanceof MalformedMessage) return 'damaged';
      throw error;
    }
    this.crc = extendCrc(this.crc, reader.view, 0, reader.at);
    if (!endIsInView) return { next: offset + reader.at };
    if (maskCrc(this.crc) !== reader.view.getInt32(payloadEnd, true)) return 'damaged';
    return { event: Buffer.concat(this.kept), next: this.payloadEnd + FOOTER_BYTES };
  }

  private walk(reader: ProtoReader, offset: number, limit: number, endIsInView: boolean): void {
    while (reader.at < limit) {
      if (offset + reader.at < this.skipUntil) {
        reader.at = Math.min(limit, this.skipUntil - offset);
        continue;
      }
      const start = reader.at;
      if (!endIsInView && start + LONGEST_FIELD_HEADER > limit) return;
      const isInSummary = offset + start < this.summaryEnd;
      const key = reader.varint();
      const end = this.fieldEnd(reader, key, (isInSummary ? this.summaryEnd : this.payloadEnd) - offset);
      if (!isInSummary && key === EVENT.summary) {
        this.summaryEnd = offset + end;
      } else if (end - start > LARGE_BYTES || this.keptBytes > LIMITS.lineBytes) {
        this.skipUntil = offset + end;
      } else if (end > limit) {
        reader.at = start;
        return;
      } else {
        this.keep(reader.bytes.subarray(start, end), isInSummary);
        reader.at = end;
      }
    }
  }

  private fieldEnd(reader: ProtoReader, key: number, messageEnd: number): number {
    if (key % 8 === WIRE.bytes) return reader.enter(messageEnd);
    reader.skip(key, messageEnd);
    reader.stayWithin(messageEnd);
    return reader.at;
  }

  /** A value is kept as a summary of its own. Protobuf joins repeated summaries into one. */
  private keep(field: Buffer, isInSummary: boolean): void {
    const { length } = field;
    const wrapper = isInSummary ? [EVENT.summary, length | 128, (length >> 7) | 128, length >> 14] : [];
    this.kept.push(Buffer.concat([Buffer.from(wrapper), field]));
    // A fixed amount is added for each buffer's own memory.
    this.keptBytes += length + 128;
  }
}
