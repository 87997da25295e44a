import { posix } from 'node:path';
import type { Format } from '../../model/format.ts';
import { PREFERENCE } from '../../model/format-traits.ts';
import { viewOf } from '../framing/bytes.ts';
import { HEADER_BYTES, payloadLength } from './record-frame.ts';
import { RecordDecoder } from './records.ts';

const WRITER_IN_NAME = /^events\.out\.tfevents\.\d+\.(.+)\.(\d+)\.\d+(?:\.v2)?$/;

export const tfevents: Format = {
  name: 'tensorboard',
  traits: { preference: PREFERENCE.eventFile, buffering: { timerSec: 120 }, isEventFile: true },
  sniffIsFinal: true,
  sniff(path, head) {
    // Data sets use the same framing, so a renamed file must also start with the version event.
    const isFramed = head.length >= HEADER_BYTES && payloadLength(viewOf(head), 0) >= 0;
    if (isFramed && head.subarray(0, 64).includes('brain.Event:')) return true;
    const name = posix.basename(path);
    return name.includes('tfevents') && (isFramed || !/\.(csv|tsv|jsonl?|txt|log|gz)$/i.test(name));
  },
  place: (path) => ({ folder: posix.dirname(path), source: 'tensorboard' }),
  open(sink, path) {
    const [, host, pid] = WRITER_IN_NAME.exec(posix.basename(path)) ?? [];
    if (pid !== undefined) sink.facts({ host, pid: Number(pid) });
    return new RecordDecoder(sink);
  },
};
