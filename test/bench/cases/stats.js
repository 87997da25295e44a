// `stats --json` on a million points, against TensorBoard's Rust loader reading the same file.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { TAGS, writeBigLog } from '../big-log.js';
import { BIN } from '../product.js';
import { race } from '../race.js';
import { findRustLoader, RUST_LOADER_MISSING, timeRustLoader } from '../rust-loader.js';

const POINTS = 1_000_000;

function timeStats(logdir) {
  const startMs = performance.now();
  const output = execFileSync(process.execPath, [BIN, 'stats', '--json', logdir]);
  const seconds = (performance.now() - startMs) / 1000;
  const pointsRead = JSON.parse(output).runs[0].metrics.reduce((sum, { count }) => sum + count, 0);
  assert.equal(pointsRead, POINTS);
  return seconds;
}

export async function run(logdir) {
  writeBigLog(logdir, POINTS / TAGS.length);
  const loader = findRustLoader();
  if (!loader) console.log(`  ${RUST_LOADER_MISSING}`);
  await race({
    'trainwatch stats --json': () => timeStats(logdir),
    ...(loader && {
      [`${loader.version}, defaults`]: () => timeRustLoader(loader, logdir),
      [`${loader.version}, checksums and every point`]: () =>
        timeRustLoader(loader, logdir, ['--checksum', '--samples-per-plugin', 'scalars=all']),
    }),
  });
}
