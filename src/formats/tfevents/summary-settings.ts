// Hyperparameters, as writers put them into event files.
import type { Settings, SettingValue } from '../../model/sink.ts';
import { parseObject } from '../framing/json.ts';
import { fieldKey, type ProtoReader, WIRE } from '../framing/protobuf.ts';
import { flattenSettings, parsePythonLiteral } from '../framing/settings.ts';

const LONGEST_TEXT_VALUE = 256;
const TABLE_HEADER = /^\|\s*(hyper)?param\w*\s*\|\s*value\s*\|/i;

/** The hparams plugin's content: session_start_info > entries of a name and a protobuf Value. */
export function readHparams(reader: ProtoReader, end: number): Settings {
  const settings: Settings = Object.create(null);
  reader.each(3, end, (infoEnd) =>
    reader.each(1, infoEnd, (entryEnd) => {
      const start = reader.at;
      let name = '';
      reader.each(1, entryEnd, (nameEnd) => {
        name = reader.bytes.toString('utf8', reader.at, nameEnd);
      });
      reader.at = start;
      reader.each(2, entryEnd, (valueEnd) => {
        settings[name] = readValue(reader, valueEnd);
      });
    }),
  );
  return settings;
}

function readValue(reader: ProtoReader, end: number): SettingValue {
  const key = reader.at < end ? reader.varint() : 0;
  if (key === fieldKey(2, WIRE.fixed64)) return reader.double();
  if (key === fieldKey(3, WIRE.bytes)) return reader.string(end);
  return key === fieldKey(4, WIRE.varint) ? reader.varint() !== 0 : null;
}

/** A JSON object (the Hugging Face Trainer), a Markdown table of parameters, or one short value (Megatron-LM). */
export function settingsInText(tag: string, text: string): Settings {
  const name = tag.replace(/\/text_summary$/, '');
  // Keras logs its whole model under this tag.
  if (name === 'keras') return {};
  const object = text.startsWith('{') ? parseObject(text) : undefined;
  if (object) return flattenSettings(object, name === 'args' ? '' : `${name}.`);
  if (TABLE_HEADER.test(text)) {
    const rows = text.split('\n').slice(2);
    const cells = rows.map((row) => row.split('|').map((cell) => cell.trim())).filter((row) => row.length === 4);
    return Object.fromEntries(cells.map(([, key, value]) => [key!, parsePythonLiteral(value!)]));
  }
  return text.length <= LONGEST_TEXT_VALUE && !text.includes('\n') ? { [name]: parsePythonLiteral(text) } : {};
}
