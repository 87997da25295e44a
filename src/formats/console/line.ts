// Takes colours and launchers' prefixes off a line, and parts a progress bar from the message that follows it.

import { findDate } from '../framing/dates.ts';
import { type Bar, findBar } from './tqdm.ts';

export interface Line {
  /** What the program printed. */
  text: string;
  /** What launchers put before it. */
  prefix: string;
  /** The prefix without its times: it tells ranks and hosts apart. */
  processLabel: string;
  /** From the prefix; NaN without one. */
  wallSec: number;
  bar?: Bar;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences start with one
const ESCAPES = /\x1b\[[0-9;?]{0,64}[A-Za-z]/g;
const CURSOR_UP = '\x1b[A';

const PROCESS_LABELS = [
  / {0,5}\d{1,6}:(?: |$)/, // srun --label
  /\[[A-Za-z_]{1,32}\d{1,6}\]: ?/, // torchrun --tee, and PyTorch's own tracebacks
  /(?:(?=[a-z_.-]{0,63}\d)[a-z\d][a-z\d_.-]{1,63}|localhost):(?: |$)/, // pdsh
  /\[pod\/[^\]\s]{1,320}\] /, // kubectl logs --prefix
  /\[\d{1,9},\d{1,6}\]<std(?:out|err)>: ?/, // mpirun --tag-output
  /\(\w{1,64} pid=\d{1,9}(?:, ip=[\d.]{7,15})?\) /, // Ray
];
// kubectl and docker with --timestamps.
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)(?: |$)/;
const PREFIX = new RegExp(`(${TIME.source})|${PROCESS_LABELS.map(({ source }) => source).join('|')}`, 'y');
const MOST_PREFIXES = 6;
const LONGEST_SAMPLE_CHARS = 300;

/** Usually one line. A bar leaves the cursor at its end, so the next message shares its line. */
export function cleanLine(raw: string): Line[] {
  const hasEscapes = raw.includes('\x1b');
  let line = withoutPrefixes(hasEscapes ? raw.replace(ESCAPES, '') : raw);
  // tqdm wipes a nested bar with spaces and moves back up, which must not pass for a wipe of the main one.
  if (hasEscapes && line.text.trim() === '') return [];
  const lines = [line];
  const isNested = hasEscapes && raw.lastIndexOf(CURSOR_UP) > raw.indexOf('%|');
  for (let found = findBar(line.text); found; found = findBar(line.text)) {
    const rest = line.text.slice(found.end);
    line.text = line.text.slice(0, found.end);
    line.bar = found.bar;
    line.bar.isNested = isNested;
    if (rest.trim() === '') break;
    line = withoutPrefixes(rest);
    lines.push(line);
  }
  return lines;
}

/** For the text that follows a bar on its line, such as the start of a traceback. */
export const messageAfterBar = (rest: string): Line[] => (rest.trim() === '' ? [] : [withoutPrefixes(rest)]);

/** A line as it is shown to the user, beside what it was taken for. */
export const sampleOf = (text: string): string => text.trim().slice(0, LONGEST_SAMPLE_CHARS);

export function withoutPrefixes(text: string): Line {
  let end = 0;
  let processLabel = '';
  let wallSec = Number.NaN;
  for (let count = 0; count < MOST_PREFIXES; count++) {
    PREFIX.lastIndex = end;
    const match = PREFIX.exec(text);
    if (!match) break;
    end += match[0].length;
    if (match[1]) wallSec = findDate(match[1]);
    else processLabel += match[0].trim();
  }
  return { text: text.slice(end), prefix: text.slice(0, end), processLabel, wallSec, bar: undefined };
}
