// A real job of ten steps a second and ten tags, which logs for us and for LEET at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { TAGS, writeBigLog } from './big-log.js';
import { OFFLINE, PYTHON } from './peers.js';

/** With `historySteps`, its event file continues one of that length. */
export async function startLiveJob(parent, historySteps = 0) {
  const folder = mkdtempSync(join(parent, 'job-'));
  const events = join(folder, 'events');
  if (historySteps > 0) writeBigLog(events, historySteps, Date.now() / 1000 - historySteps / 10);
  const script = fileURLToPath(new URL('live_job.py', import.meta.url));
  const job = spawn(PYTHON, [script, folder, historySteps + 1, ...TAGS], {
    cwd: folder,
    env: { ...process.env, ...OFFLINE },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const flushedAtMs = new Map();
  const lines = createInterface({ input: job.stdout }).on('line', (line) => {
    const [step, sec] = line.split(' ').map(Number);
    flushedAtMs.set(step, 1000 * sec);
  });
  // LEET stays blank if it is opened before W&B's first block is written.
  while (flushedAtMs.size < 80) await once(lines, 'line');
  return { folder, events, wandb: join(folder, 'wandb/latest-run'), flushedAtMs, signal: (name) => job.kill(name) };
}
