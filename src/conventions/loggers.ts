// How the formats compare, as sources of the same numbers.

/** Freshest and most exact first: W&B flushes in blocks, and a trainer's state comes only with a checkpoint. */
const BEST_FIRST = [
  'tensorboard',
  'chrome-trace',
  'mlflow',
  'jsonl',
  'csv',
  'one-logger',
  'console',
  'wandb',
  'trainer-state',
];

/** Lower is better. */
export function loggerPlace(format: string): number {
  const place = BEST_FIRST.findIndex((name) => format.startsWith(name));
  return place < 0 ? BEST_FIRST.length : place;
}

/** How long a writer may sit on data: until a timer fires, or until a buffer is full. */
export function bufferingOf(format: string): { timerSec?: number; bytes?: number } {
  if (format === 'tensorboard') return { timerSec: 120 };
  if (format === 'wandb') return { bytes: 32_768 };
  if (format === 'otlp' || format === 'otel-console') return { timerSec: 10 };
  // Python buffers a file or a redirected stdout.
  return ['jsonl', 'csv', 'console'].includes(format) ? { bytes: 8192 } : {};
}

/** These hold a few chosen steps, slowed by the profiling, and say nothing of the job's pace or progress. */
export const isProfile = (format: string): boolean => format === 'torch-profiler' || format === 'candle-graph';
