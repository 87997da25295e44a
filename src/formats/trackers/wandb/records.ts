// What the records of a W&B log mean. Summaries repeat the history, so they are stepped over unread.

import { failedWith, type Sink } from '../../../model/sink.ts';
import { parseJson } from '../../framing/json.ts';
import { fieldKey, MalformedMessage, type ProtoReader, WIRE } from '../../framing/protobuf.ts';
import { flattenSettings } from '../../framing/settings.ts';
import { HistoryReader } from './history.ts';
import { readName, VALUE_JSON } from './item.ts';

const message = (field: number): number => fieldKey(field, WIRE.bytes);

const RECORD = { history: message(2), config: message(5), run: message(17), exit: message(18) };
const RUN = { config: message(4), displayName: message(8), host: message(13) };
const CONFIG_UPDATE_FIELD = 1;
const EXIT_CODE_FIELD = 1;

export class RecordReader {
  private readonly history: HistoryReader;

  constructor(private readonly sink: Sink) {
    this.history = new HistoryReader(sink);
  }

  read(reader: ProtoReader, start: number, end: number, offset: number): void {
    reader.at = start;
    try {
      while (reader.at < end) {
        const key = reader.varint();
        if (key === RECORD.history) this.history.read(reader, reader.enter(end));
        else if (key === RECORD.config) this.readConfig(reader, reader.enter(end));
        else if (key === RECORD.run) this.readRun(reader, reader.enter(end));
        else if (key === RECORD.exit) this.readExit(reader, reader.enter(end));
        else reader.skip(key, end);
      }
    } catch (error) {
      if (!(error instanceof MalformedMessage)) throw error;
      this.sink.problem(`a record that cannot be decoded: ${error.message}`, offset);
    }
  }

  private readRun(reader: ProtoReader, end: number): void {
    while (reader.at < end) {
      const key = reader.varint();
      if (key === RUN.config) this.readConfig(reader, reader.enter(end));
      else if (key === RUN.displayName) this.sink.settings({ 'wandb.run_name': reader.string(end) });
      else if (key === RUN.host) this.sink.facts({ host: reader.string(end) });
      else reader.skip(key, end);
    }
  }

  private readConfig(reader: ProtoReader, end: number): void {
    reader.each(CONFIG_UPDATE_FIELD, end, (itemEnd) => {
      const parts = readName(reader, itemEnd);
      if (parts[0] === '_wandb' || reader.at >= itemEnd || reader.varint() !== VALUE_JSON) return;
      this.sink.settings(flattenSettings({ [parts.join('.')]: parseJson(reader.string(itemEnd)) }));
    });
  }

  private readExit(reader: ProtoReader, end: number): void {
    const code = reader.integerField(EXIT_CODE_FIELD, end);
    this.sink.facts({ outcome: code === 0 ? { state: 'finished' } : failedWith(`exit code ${code}`) });
  }
}
