// Half an hour of the dashboard in tmux, while its logs rotate, its pane is resized and keys are pressed.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { TAGS } from '../big-log.js';
import { Pane, TMUX_MISSING } from '../pane.js';
import { BIN } from '../product.js';

const MINUTES = 30;
const REPORT_EVERY_MINUTES = 5;
const STEPS_A_FILE = 300;
const KEYS = ['Down', 'Enter', 'Escape', 'w', 'r', 'Escape', '?', 'Escape', 'Up', 'w'];
const HOOK = fileURLToPath(new URL('../report-heap.cjs', import.meta.url));

/** Ten steps a second. Two files are kept, so the logs themselves do not grow. */
function writeRotatingLog(logdir) {
  const path = join(logdir, 'metrics.jsonl');
  let step = 0;
  return setInterval(() => {
    step++;
    const values = TAGS.map((tag, at) => [tag, (at + 1) * (1 + 5 / Math.sqrt(step)) + Math.sin(step * (at + 7))]);
    appendFileSync(path, `${JSON.stringify({ step, timestamp: Date.now() / 1000, ...Object.fromEntries(values) })}\n`);
    if (step % STEPS_A_FILE === 0) renameSync(path, join(logdir, 'metrics.1.jsonl'));
  }, 100);
}

async function report(pane, minute) {
  const { pids } = pane;
  for (const pid of pids) process.kill(pid, 'SIGUSR2');
  await sleep(2000);
  const heaps = pids.map((pid) => (Number(readFileSync(join(pane.cwd, `heap-${pid}`), 'utf8')) / 1e6).toFixed(1));
  const descriptors = pids.reduce((sum, pid) => sum + readdirSync(`/proc/${pid}/fd`).length, 0);
  console.log(
    `  minute ${String(minute).padStart(2)}: heaps of ${heaps.join(' and ')} MB, ${descriptors} descriptors,`,
    `${pids.length} processes, ${/step [\d,]+/.exec(pane.screen)?.[0] ?? 'another screen'}`,
  );
}

export async function run(folder) {
  if (TMUX_MISSING) return console.log(TMUX_MISSING);
  const logdir = join(folder, 'logs');
  mkdirSync(logdir);
  const writer = writeRotatingLog(logdir);
  const pane = new Pane(folder, [process.execPath, BIN, logdir], { NODE_OPTIONS: `--require ${JSON.stringify(HOOK)}` });
  await pane.waitFor(/running/);
  for (let turn = 1; turn <= 20 * MINUTES; turn++) {
    await sleep(3000);
    pane.tmux('resize-window', '-x', String(60 + ((turn * 37) % 140)), '-y', String(15 + ((turn * 11) % 45)));
    pane.tmux('send-keys', KEYS[(turn - 1) % KEYS.length]);
    if (turn % (20 * REPORT_EVERY_MINUTES) === 0) await report(pane, turn / 20);
  }
  clearInterval(writer);
  pane.close();
}
