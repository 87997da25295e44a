// Ten million points in one event file: `stats` against TensorBoard's Rust loader, and the dashboard while it loads.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TAGS, writeBigLog } from '../big-log.js';
import { Pane, TMUX_MISSING } from '../pane.js';
import { BIN, timeStats } from '../product.js';
import { median, race } from '../race.js';
import { findRustLoader, RUST_LOADER_MISSING, timeRustLoader } from '../rust-loader.js';

const POINTS = 10_000_000;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

async function watchLoading(folder, logdir) {
  const pane = new Pane(folder, [process.execPath, BIN, logdir]);
  const sinceStart = async (pattern) => (((await pane.waitFor(pattern)) - pane.startMs) / 1000).toFixed(2);
  const firstSec = await sinceStart(/› train\/loss +\S/);
  const keys = [];
  for (; /reading \S+%/.test(pane.screen); await sleep(30))
    keys.push(
      await pane.millisecondsFromKey(...(keys.length % 2 ? ['Up', /› train\/loss/] : ['Down', /› perf\/step_time/])),
    );
  const loadedSec = await sinceStart(/steady since/);
  console.log(`  the dashboard shows data after ${firstSec} s, and its verdict after ${loadedSec} s`);
  console.log(
    `  keys while it loads: median ${median(keys).toFixed(0)} ms, slowest ${Math.max(...keys).toFixed(0)} ms, of ${keys.length}`,
  );
  pane.close();
}

export async function run(folder) {
  const logdir = join(folder, 'logs');
  writeBigLog(logdir, POINTS / TAGS.length);
  const loader = findRustLoader();
  if (!loader) console.log(`  ${RUST_LOADER_MISSING}`);
  console.log('  reading it all: seconds');
  const peers = loader && {
    [`${loader.version}, defaults`]: () => timeRustLoader(loader, logdir),
    [`${loader.version}, checksums, every point`]: () =>
      timeRustLoader(loader, logdir, ['--checksum', '--samples-per-plugin', 'scalars=all']),
  };
  await race({ 'trainwatch stats --json': () => timeStats(logdir, POINTS), ...peers }, 5);
  const { stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, BIN, 'stats', '--json', logdir], {
    encoding: 'utf8',
  });
  console.log(
    `  stats peaks at ${((Math.max(...stderr.trim().split('\n').map(Number)) * 1024) / 1e6).toFixed(0)} MB resident`,
  );
  if (TMUX_MISSING) console.log(TMUX_MISSING);
  else await watchLoading(folder, logdir);
}
