import { posix } from 'node:path';

/** The N of a file in `checkpoint-N/`. Some Trainer versions write `tmp-checkpoint-N/` and rename it. */
export function checkpointStep(path: string): number | undefined {
  const step = /^(?:tmp-)?checkpoint-(\d+)$/.exec(posix.basename(posix.dirname(path)))?.[1];
  return step === undefined ? undefined : Number(step);
}

/** Also `checkpoint-best/`, and the `last-checkpoint/` that the Trainer pushes to the Hub. */
export function isInCheckpoint(path: string): boolean {
  return /^(?:(?:tmp-)?checkpoint[-_][\w.-]+|(?:last|best|final)[-_]checkpoint)$/.test(
    posix.basename(posix.dirname(path)),
  );
}
