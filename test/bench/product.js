import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/trainwatch.js', import.meta.url));

/** Seconds from the start of `stats --json` to its exit. It must have counted `points`. */
export function timeStats(logdir, points, nodeFlags = []) {
  const startMs = performance.now();
  const output = execFileSync(process.execPath, [...nodeFlags, BIN, 'stats', '--json', logdir]);
  const seconds = (performance.now() - startMs) / 1000;
  const counts = JSON.parse(output)
    .runs[0].metrics.filter(({ tag }) => !tag.startsWith('_'))
    .map(({ count }) => count);
  assert.equal(
    counts.reduce((sum, count) => sum + count),
    points,
  );
  return seconds;
}
