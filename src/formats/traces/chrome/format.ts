// The Chrome trace-event array, one event to a line, with or without its closing bracket.
import { posix } from 'node:path';
import type { Format } from '../../../model/format.ts';
import { decodeFile } from '../../framing/encoding.ts';
import { parseObject } from '../../framing/json.ts';
import { LineDecoder } from '../../framing/lines.ts';
import { ChromeEvents } from './events.ts';

export const chromeTrace: Format = {
  name: 'chrome-trace',
  sniff: (_, head) => /^\s*\[\s*\{[^\n]*"ph"\s*:/.test(decodeFile(head)),
  // A restarted process writes a new file, and its scalars continue the old one's.
  place: (path) => ({ folder: posix.dirname(path), source: 'trace' }),
  open(sink) {
    const events = new ChromeEvents(sink);
    const takeIfWhole = (line: string, offset: number): boolean => {
      const event = parseObject(line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1));
      if (event) events.take(event, offset);
      return event !== undefined;
    };
    return new LineDecoder(sink, {
      line(text, offset) {
        const isPunctuation = /^[\s[\],]*$/.test(text);
        if (!isPunctuation && !takeIfWhole(text, offset)) sink.problem('a line that is not a trace event', offset);
      },
      fragment: takeIfWhole,
    });
  },
};
