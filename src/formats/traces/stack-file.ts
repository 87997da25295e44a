// What faulthandler writes for our Python recorder, beside the trace. docs/trace-format.md is the contract.
//
//   Timeout (0:00:30)!                                    <- or: Fatal Python error: Segmentation fault
//   Thread 0x00007f3a (most recent call first):
//     File "train.py", line 88 in refresh_cache

import { posix } from 'node:path';
import { isRecordersFile } from '../../conventions/failures.ts';
import type { Format } from '../../model/format.ts';
import type { Frame } from '../../model/incident.ts';
import { LIMITS } from '../../model/limits.ts';
import type { LogFacts } from '../../model/sink.ts';
import { frameIn, MOST_FRAMES } from '../framing/frames.ts';
import { textOf } from '../framing/text.ts';
import { wholeFileDecoder } from '../framing/whole-file.ts';

/** `rank1.1798170760.n1.4242.stacks.txt` */
const NAME = /^(?:rank(\d+)\.)?\d+\.(.+)\.(\d+)\.stacks\.txt$/;

export const stackFile: Format = {
  name: 'stack-file',
  traits: { isWrittenAtDeath: true },
  mode: 'whole',
  sniff: (path) => NAME.test(posix.basename(path)),
  sniffIsFinal: true,
  open: (sink, path) =>
    wholeFileDecoder(sink, LIMITS.lineBytes, (bytes) => {
      const [, rank, host, pid] = NAME.exec(posix.basename(path))!;
      sink.facts({ rank: rank === undefined ? undefined : Number(rank), host, pid: Number(pid) });
      sink.facts(lastReportIn(textOf(bytes)));
    }),
};

/** The main thread is listed last, and a fatal error lists only the thread that had it. */
function lastReportIn(text: string): LogFacts {
  let heading = '';
  let frames: Frame[] = [];
  for (const line of text.split(/\r?\n/)) {
    if (/^(?:Timeout \(|Fatal Python error: |Resumed)/.test(line)) [heading, frames] = [line, []];
    else if (line.endsWith('(most recent call first):')) frames = [];
    const frame = frameIn(line);
    if (frame && !isRecordersFile(frame.file) && frames.length < MOST_FRAMES) frames.push(frame);
  }
  if (heading.startsWith('Fatal'))
    return { outcome: { state: 'failed', incidents: [{ kind: 'message', text: heading, frames }] } };
  return heading.startsWith('Timeout') && frames.length > 0 ? { stack: { frames, holdsGil: true } } : {};
}
