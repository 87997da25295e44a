import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Parameter } from './dense-layer.ts';

/** Replaces `checkpoint.bin` with the step and then every parameter, all as doubles. */
export async function saveCheckpoint(logdir: string, step: number, parameters: readonly Parameter[]): Promise<void> {
  const path = join(logdir, 'checkpoint.bin');
  // Renaming means that a kill during the save leaves the previous checkpoint whole.
  await writeFile(`${path}.partial`, Float64Array.from([step, ...parameters.flatMap(({ values }) => [...values])]));
  await rename(`${path}.partial`, path);
}
