import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './folders.ts';

export const BIN = join(ROOT, 'bin/trainwatch.js');

/** Runs the built command to its end. */
export function trainwatch(args, options = {}) {
  return spawnSync(process.execPath, [BIN, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 50_000,
    ...options,
  });
}
