// The error.json that torchrun's `@record` writes for a rank that raised:
// {"message": {"message": "ValueError: bad sample", "extraInfo": {"py_callstack": "Traceback ...", "timestamp": "1798199390"}}}

import { posix } from 'node:path';
import type { SequentialFormat } from '../../../model/format.ts';
import type { Incident } from '../../../model/incident.ts';
import { LIMITS } from '../../../model/limits.ts';
import { asObject, asString, parseObject } from '../../framing/json.ts';
import { textOf } from '../../framing/text.ts';
import { wholeFileDecoder } from '../../framing/whole-file.ts';
import { Tracebacks } from './tracebacks.ts';

/** The exception that a whole traceback ends in, with its frames and its chain. */
function incidentInTraceback(traceback: string): Incident | undefined {
  let found: Incident | undefined;
  const tracebacks = new Tracebacks((incident) => {
    found = incident;
  });
  for (const line of traceback.split('\n')) if (line.trim() !== '') tracebacks.read(line.trimEnd(), '', () => 1);
  return found && { ...found, line: undefined, mayBeCaught: false };
}

export const torchrunErrorFile: SequentialFormat = {
  name: 'torchrun-error',
  traits: {},
  mode: 'whole',
  sniff: (path, head) => posix.basename(path) === 'error.json' && head.includes('"py_callstack"'),
  open: (sink) =>
    wholeFileDecoder(sink, LIMITS.lineBytes, (bytes) => {
      const error = asObject(parseObject(textOf(bytes))?.message);
      const extra = asObject(error.extraInfo);
      const text = asString(error.message);
      if (text === undefined) return sink.leftover('not a whole error file', 0, 'damage');
      const incident = incidentInTraceback(asString(extra.py_callstack) ?? '') ?? { kind: 'exception', text };
      const wallSec = Number(extra.timestamp) || undefined;
      sink.facts({ outcome: { state: 'failed', endedSec: wallSec, incidents: [{ ...incident, wallSec }] } });
    }),
};
