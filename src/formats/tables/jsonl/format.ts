// Hand-rolled JSON lines: one object to a line, with any keys, such as {"step": 10, "train": {"loss": 0.9}}

import type { Format } from '../../../model/format.ts';
import { PREFERENCE, PYTHON_BUFFERING } from '../../../model/format-traits.ts';
import { longerHeadFor } from '../long-lines.ts';
import { numberedLines } from '../numbered-lines.ts';
import { ObjectReader } from './object-reader.ts';
import { JSON_LINES_NAME, sniffJsonLines } from './sniff.ts';

export const jsonl: Format = {
  name: 'jsonl',
  traits: { preference: PREFERENCE.jsonLines, buffering: PYTHON_BUFFERING, namesRuns: true },
  sniff: sniffJsonLines,
  longerHeadBytes: longerHeadFor(JSON_LINES_NAME),
  open: (sink) => numberedLines(sink, new ObjectReader(sink)),
};
