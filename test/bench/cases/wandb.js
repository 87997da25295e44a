// A million points as .wandb: the time until each dashboard has read to the run's end.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TAGS } from '../big-log.js';
import { Pane, TMUX_MISSING } from '../pane.js';
import { hasModules, leetCommand, OFFLINE, PYTHON } from '../peers.js';
import { BIN, timeStats } from '../product.js';
import { race } from '../race.js';

const POINTS = 1_000_000;

export async function run(folder) {
  if (TMUX_MISSING) return console.log(TMUX_MISSING);
  if (!hasModules('wandb')) return;
  const logdir = join(folder, 'offline-run-20260101_000000-bench');
  mkdirSync(logdir);
  const script = fileURLToPath(new URL('../big_wandb.py', import.meta.url));
  execFileSync(PYTHON, [script, logdir, POINTS / TAGS.length, ...TAGS], { env: { ...process.env, ...OFFLINE } });
  const untilShown = (command, pattern) => async () => {
    const pane = new Pane(folder, command, OFFLINE);
    const shownMs = await pane.waitFor(pattern, 25).finally(() => pane.close());
    return (shownMs - pane.startMs) / 1000;
  };
  console.log('  reading it all: seconds');
  const contenders = {
    "trainwatch's dashboard": untilShown([process.execPath, BIN, logdir], /○ finished[\s\S]*step 100,000/),
    LEET: untilShown(leetCommand(join(logdir, 'run-bench.wandb')), /State: Finished/),
    'trainwatch stats --json': () => timeStats(logdir, POINTS),
  };
  await race(contenders, 5);
}
