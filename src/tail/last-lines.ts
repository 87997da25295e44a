// The end of a console log, as a terminal would have shown it.
import { stripVTControlCharacters } from 'node:util';
import type { SystemPath } from './file-names.ts';
import { withFile } from './open-file.ts';
import { asSystemError, cannotBeRead } from './system-error.ts';

export const END_BYTES = 64 * 1024;
const MOST_LINES = 300;
const LONGEST_LINE = 1000;

export function lastLinesOf(path: SystemPath): string[] {
  try {
    const read = withFile(path, (file) => file.read(Buffer.alloc(END_BYTES), Math.max(0, file.sizeBytes - END_BYTES)));
    return lastLinesIn(read ?? Buffer.alloc(0));
  } catch (error) {
    return [cannotBeRead(asSystemError(error))];
  }
}

export function lastLinesIn(end: Buffer): string[] {
  const lines = end.toString().trimEnd().split('\n');
  const whole = end.length >= END_BYTES && lines.length > 1 ? lines.slice(1) : lines;
  // A progress bar redraws its line after each carriage return.
  return whole.slice(-MOST_LINES).map((line) => {
    const shown = line.split('\r').findLast((part) => part.trim() !== '') ?? '';
    return stripVTControlCharacters(shown.slice(0, LONGEST_LINE)).replaceAll('\t', '    ');
  });
}
