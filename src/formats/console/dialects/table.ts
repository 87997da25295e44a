// The table of dialects.
import type { ConsoleLog } from '../console-log.ts';
import type { Line } from '../line.ts';
import type { Dialect } from './dialect.ts';
import { keras } from './keras.ts';
import { lightning } from './lightning.ts';
import { megatron } from './megatron.ts';
import { nemo } from './nemo.ts';
import { DialectReader, type Reading } from './reader.ts';
import { llmC, mlperf, openMmLab, timm } from './rewrites.ts';
import { stableBaselines } from './stable-baselines.ts';
import { torchtitan } from './torchtitan.ts';
import { tqdmLoggable } from './tqdm-loggable.ts';
import { ultralytics } from './ultralytics.ts';

export const DIALECTS: readonly Dialect[] = [
  megatron,
  nemo,
  torchtitan,
  keras,
  lightning,
  ultralytics,
  stableBaselines,
  openMmLab,
  timm,
  mlperf,
  llmC,
  tqdmLoggable,
];

/** One test rejects a line that no dialect needs. */
export const DIALECT_PREFILTER = new RegExp(DIALECTS.map(({ prefilter }) => prefilter.source).join('|'));

const IDENTIFYING = DIALECTS.flatMap(({ rules }) => rules).flatMap((rule) => {
  if ('metrics' in rule) return rule.evaluation === undefined ? rule.metrics : [];
  return 'mark' in rule && rule.identifiesFile ? rule.mark : [];
});

/** Whether this line alone shows that its file is a console log. */
export const isDialectLine = ({ text }: Line): boolean =>
  DIALECT_PREFILTER.test(text) && IDENTIFYING.some((pattern) => pattern.test(text));

/** Returns the function that reads one file's lines. The first dialect with a rule for a line reads it. */
export function openDialects(log: ConsoleLog): (line: Line) => Reading | undefined {
  let readers: DialectReader[] | undefined;
  return (line) => {
    if (!DIALECT_PREFILTER.test(line.text)) return undefined;
    readers ??= DIALECTS.map((dialect) => new DialectReader(dialect, log));
    for (const reader of readers) {
      const reading = reader.read(line);
      if (reading) return reading;
    }
    return undefined;
  };
}
