import type { Format } from '../../model/format.ts';
import { consoleDecoder } from './decoder.ts';
import { compilePattern } from './pattern.ts';
import { isConsoleLog } from './recognise.ts';

export { compilePattern };

export function consoleFormats(patterns: readonly string[]): Format[] {
  const compiled = patterns.map(compilePattern);
  return [
    {
      name: 'console',
      sniff: (path, head) => isConsoleLog(path, head, compiled),
      open: (sink) => consoleDecoder(sink, compiled),
    },
  ];
}
