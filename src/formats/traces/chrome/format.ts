// Chrome traces: an array of events, closed or not, or a document that holds one as `traceEvents`.
import { posix } from 'node:path';
import type { Format, SequentialFormat } from '../../../model/format.ts';
import { PREFERENCE } from '../../../model/format-traits.ts';
import { asText, textOf } from '../../framing/text.ts';
import { gzipped } from '../../gzip/format.ts';
import { ChromeEvents } from './events.ts';
import { ProfilerEvents } from './profiler-events.ts';
import { EventScanner } from './scanner.ts';

const EVENT_KIND = /"ph"\s{0,8}:\s{0,8}"[A-Za-z]"/;
const EVENT_PLACE = /"(?:ts|pid)"\s{0,8}:/;
const EVENT_LIST = /"traceEvents"\s{0,8}:\s{0,8}\[/;
const PROFILER_MEMBER = /"(?:deviceProperties|distributedInfo|baseTimeNanoseconds)"\s{0,8}:/;
const PROFILER_EVENT = /"cat"\s{0,8}:\s{0,8}"(?:cpu_op|user_annotation)"/;

// A restarted process writes a new file, and its scalars continue the old one's. Another rank's are not the same series.
const place: Format['place'] = (path) => {
  const rank = Number(/^rank(\d+)\./.exec(posix.basename(path))?.[1] ?? 0);
  return { folder: posix.dirname(path), source: rank > 0 ? `trace.rank${rank}` : 'trace' };
};

const torchProfiler: SequentialFormat = {
  name: 'torch-profiler',
  traits: { isProfile: true },
  sniff(path, head) {
    const text = textOf(head);
    if (!/^\s*\{/.test(text)) return false;
    if (path.endsWith('.pt.trace.json')) return true;
    // On a large cluster the list of process groups pushes the events out of the head.
    if (text.includes('"schemaVersion"') && PROFILER_MEMBER.test(text)) return true;
    return EVENT_LIST.test(text) && (PROFILER_EVENT.test(text) || text.includes('"deviceProperties"'));
  },
  place,
  open: (sink) => new EventScanner(sink, new ProfilerEvents(sink)),
};

const chromeTrace: SequentialFormat = {
  name: 'chrome-trace',
  traits: { preference: PREFERENCE.trace, recordsStacks: true },
  sniff(path, head) {
    const text = textOf(head);
    if (/^\s*\{/.test(text)) return EVENT_LIST.test(text);
    // The name vouches for a file whose first bytes are damaged.
    const isList = /^\s*\[\s*\{/.test(text) || path.endsWith('.trace.json');
    return isList && EVENT_KIND.test(text) && EVENT_PLACE.test(text);
  },
  place,
  open: (sink) => new EventScanner(sink, new ChromeEvents(sink)),
};

export const chromeFormats: readonly Format[] = [
  gzipped(asText(torchProfiler), { holdsBack: true }),
  gzipped(asText(chromeTrace), { holdsBack: false }),
  torchProfiler,
  chromeTrace,
];
