// The meaning of one Event: scalars, purges, and the settings that text and hparams summaries hold.
import type { Sink } from '../../model/sink.ts';
import { MalformedMessage, type ProtoReader } from '../framing/protobuf.ts';
import { EVENT, SESSION_START, SESSION_STATUS_FIELD, SUMMARY_VALUE, VALUE } from './fields.ts';
import { LARGE_BYTES } from './record-frame.ts';
import { readHparams, settingsInText } from './summary-settings.ts';
import { type Tag, Tags } from './tags.ts';
import { readSingleElement } from './tensor.ts';

export class EventDecoder {
  readonly tags: Tags;

  constructor(private readonly sink: Sink) {
    this.tags = new Tags(sink);
  }

  /** A shortcut for the one layout that nearly all records have. Returns false, having done nothing, for any other. */
  decodeSimpleScalar(view: DataView, start: number, end: number): boolean {
    if (end - start < 22 || view.getUint8(start) !== EVENT.wallTime) return false;
    let at = start + 9;
    let step = 0;
    if (view.getUint8(at) === EVENT.step) {
      let byte = 128;
      for (let shift = 0; byte >= 128; shift += 7) {
        if (shift === 28) return false;
        byte = view.getUint8(++at);
        step |= (byte & 127) << shift;
      }
      at++;
    }
    // summary { value { tag, simple_value } }, with each of the three lengths in one byte.
    const tagLength = end - at - 11;
    if (tagLength < 0 || tagLength > 118) return false;
    const nesting = EVENT.summary | ((tagLength + 9) << 8) | (SUMMARY_VALUE << 16) | ((tagLength + 7) << 24);
    if (view.getInt32(at, true) !== nesting || view.getUint16(at + 4, true) !== (VALUE.tag | (tagLength << 8))) {
      return false;
    }
    if (view.getUint8(end - 5) !== VALUE.simpleValue) return false;
    this.tags
      .at(view, at + 6, tagLength)
      .append(step, view.getFloat64(start + 1, true), view.getFloat32(end - 4, true));
    return true;
  }

  decode(reader: ProtoReader, start: number, end: number, fileOffset: number): void {
    try {
      this.decodeEvent(reader, start, end);
    } catch (error) {
      if (!(error instanceof MalformedMessage)) throw error;
      this.sink.problem(`a record is not an event: ${error.message}`, fileOffset);
    }
  }

  private decodeEvent(reader: ProtoReader, start: number, end: number): void {
    // Fields may come in any order, so the time and step are found first.
    let wallSec = Number.NaN;
    let step = 0;
    for (reader.at = start; reader.hasMore(end); ) {
      const key = reader.varint();
      if (key === EVENT.wallTime) wallSec = reader.double();
      else if (key === EVENT.step) step = reader.int64();
      else reader.skip(key, end);
    }
    for (reader.at = start; reader.hasMore(end); ) {
      const key = reader.varint();
      if (key === EVENT.summary) this.decodeSummary(reader, reader.enter(end), step, wallSec);
      else if (key !== EVENT.sessionLog) reader.skip(key, end);
      else if (reader.integerField(SESSION_STATUS_FIELD, reader.enter(end)) === SESSION_START)
        this.sink.purge(step, wallSec);
    }
  }

  private decodeSummary(reader: ProtoReader, end: number, step: number, wallSec: number): void {
    while (reader.hasMore(end)) {
      const start = reader.at;
      const key = reader.varint();
      if (key !== SUMMARY_VALUE) {
        reader.skip(key, end);
        continue;
      }
      const valueEnd = reader.enter(end);
      // Streaming drops large values, and whether a record is streamed depends on how the file grew.
      if (valueEnd - start > LARGE_BYTES) reader.at = valueEnd;
      else this.decodeValue(reader, valueEnd, step, wallSec);
    }
  }

  private decodeValue(reader: ProtoReader, end: number, step: number, wallSec: number): void {
    let tag: Tag | undefined;
    let simpleValue: number | undefined;
    let tensorAt = -1;
    let metadataAt = -1;
    while (reader.hasMore(end)) {
      const key = reader.varint();
      if (key === VALUE.tag) {
        const tagEnd = reader.enter(end);
        tag = this.tags.at(reader.view, reader.at, tagEnd - reader.at);
        reader.at = tagEnd;
      } else if (key === VALUE.simpleValue) {
        simpleValue = reader.float();
      } else {
        if (key === VALUE.tensor) tensorAt = reader.at;
        if (key === VALUE.metadata) metadataAt = reader.at;
        reader.skip(key, end);
      }
    }
    tag ??= this.tags.at(reader.view, 0, 0);
    if (metadataAt >= 0) this.decodeMetadata(reader, metadataAt, end, tag);
    if (simpleValue !== undefined) {
      tag.append(step, wallSec, simpleValue);
    } else if (tensorAt >= 0 && (tag.plugin === 'scalars' || tag.plugin === 'text')) {
      reader.at = tensorAt;
      const element = readSingleElement(reader, reader.enter(end));
      if (typeof element === 'number' && tag.plugin === 'scalars') tag.append(step, wallSec, element);
      if (typeof element === 'string') this.sink.settings(settingsInText(tag.name, element));
    }
    reader.at = end;
  }

  private decodeMetadata(reader: ProtoReader, at: number, valueEnd: number, tag: Tag): void {
    reader.at = at;
    reader.each(1, reader.enter(valueEnd), (pluginDataEnd) => {
      const start = reader.at;
      reader.each(1, pluginDataEnd, (nameEnd) => {
        tag.plugin = reader.bytes.toString('latin1', reader.at, nameEnd);
      });
      if (tag.plugin !== 'hparams') return;
      reader.at = start;
      reader.each(2, pluginDataEnd, (contentEnd) => this.sink.settings(readHparams(reader, contentEnd)));
    });
  }
}
