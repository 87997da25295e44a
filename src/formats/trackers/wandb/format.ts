import type { Format } from '../../../model/format.ts';
import { LogDecoder, MAGIC } from './log-decoder.ts';

export const wandb: Format = {
  name: 'wandb',
  sniffIsFinal: true,
  // The name alone serves for a file whose first bytes are damaged.
  sniff: (path, head) => head.subarray(0, MAGIC.length).equals(MAGIC) || /\/run-[^/]+\.wandb$/.test(path),
  open: (sink) => new LogDecoder(sink),
};
