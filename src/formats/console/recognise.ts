// A console log is known by its name, since start-up text can run for megabytes, or else by the lines in its head.

import { posix } from 'node:path';
import type { Sink } from '../../model/sink.ts';
import { textOf } from '../framing/text.ts';
import { isGzip } from '../gzip/stream.ts';
import { isWandbDebugLog } from '../trackers/wandb/layout.ts';
import { DIALECT_PREFILTER, isDialectLine } from './dialects/table.ts';
import { isTrainerLine, TRAINER_PREFILTER } from './hf-trainer/reader.ts';
import { cleanLine, type Line } from './line.ts';
import { matchLine } from './pattern.ts';
import { ConsoleReaders } from './readers.ts';

const LOG_NAMES = [
  /\.(out|err|log|stdout|stderr)([.-][\d._-]+)?$/,
  /^(slurm-|std(out|err)\b|(log|logs|out|output|console)(\.txt)?$)/,
  /(^log[._-].*|[._-]log)\.txt$/,
  // PBS, Grid Engine and LSF put the job's number after `.o` or `.e`; PBS Pro writes `.OU` and `.ER`.
  /\.[oe]\d+([.-]\d+)?$|^\d.*\.(ou|er)$|^lsf\.[oe]/,
];

/** Tables and settings, which other formats read or turn down. */
const DATA_NAME = /\.(csv|tsv|json|jsonl|ndjson|ya?ml|xml|ini|cfg|conf|gz|db|sqlite3?)$/i;
const TRAINING_PREFILTER = /(?:loss|epoch|step|iter|cost|train|损失)[^\n]{0,30}\d/i;
/** The same for text of many lines. */
const MULTILINE_DIALECT_PREFILTER = new RegExp(DIALECT_PREFILTER.source, 'm');
/** A traceback's frame in a training framework. It marks the log of a job that died before its first step. */
const TRAINING_FRAME = /^[^\n]{0,40}File "[^"\n]{0,300}[\\/](?:torch|tensorflow|keras|jax|transformers)[\\/]/m;
const MOST_LINES_TRIED = 2000;

/** Keeps nothing. The readers of lines use no more of a sink than this. */
const NO_SINK = { series: () => ({ append() {} }), withdrawSeries() {}, settings() {}, facts() {} } as unknown as Sink;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they tell binary from text
const CONTROL_CHARACTERS = /[\x01-\x06\x0e-\x1a\x1c-\x1f]/g;
const TEXT_PROBE_CHARS = 4096;

export function isNamedLikeConsoleLog(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return LOG_NAMES.some((pattern) => pattern.test(name));
}

export function isConsoleLog(path: string, head: Buffer, patterns: readonly RegExp[]): boolean {
  if (isGzip(head)) return false;
  const text = textOf(head);
  if (isBinary(text.slice(0, TEXT_PROBE_CHARS)) || isWandbDebugLog(path)) return false;
  if (isNamedLikeConsoleLog(path)) return true;

  if (!isData(path) && text.includes('Traceback (most recent call last)') && TRAINING_FRAME.test(text)) return true;
  const mayBeKnown = patterns.length > 0 || TRAINER_PREFILTER.test(text) || MULTILINE_DIALECT_PREFILTER.test(text);
  const mayBeLearnt = !isData(path) && (TRAINING_PREFILTER.test(text) || MULTILINE_DIALECT_PREFILTER.test(text));
  if (!mayBeKnown && !mayBeLearnt) return false;
  const lines = text.split(/[\r\n]+/);
  const isKnown = (line: Line): boolean =>
    isDialectLine(line) || isTrainerLine(line) || patterns.some((each) => matchLine(each, line));
  if (mayBeKnown && lines.some((line) => cleanLine(line).some(isKnown))) return true;
  return mayBeLearnt && holdsTrainingLine(lines);
}

/** Whether to look past the head. A script may print its own source, or a model, before its first step. */
export const mayStartLate = (path: string, head: Buffer): boolean =>
  !isData(path) && !isGzip(head) && !isBinary(textOf(head.subarray(0, TEXT_PROBE_CHARS)));

const isData = (path: string): boolean => DATA_NAME.test(path) || isWandbDebugLog(path);

function holdsTrainingLine(lines: readonly string[]): boolean {
  const readers = new ConsoleReaders(NO_SINK, []);
  let tried = 0;
  for (const line of lines) {
    if (!TRAINING_PREFILTER.test(line) && !DIALECT_PREFILTER.test(line)) continue;
    for (const each of cleanLine(line)) readers.read(each, 0);
    if (readers.isLearnt || ++tried === MOST_LINES_TRIED) break;
  }
  return readers.isLearnt;
}

function isBinary(text: string): boolean {
  const controls = text.match(CONTROL_CHARACTERS)?.length ?? 0;
  return text.startsWith('\x7fELF') || controls > 2 + text.length / 50;
}
