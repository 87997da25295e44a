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
