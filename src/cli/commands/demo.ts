import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../exit.ts';
import { exitOnSignals } from '../terminal.ts';
import { isLive, type ScreenFlags, watch } from './watch.ts';

/** Enough for a single frame to have something in every pane. */
const STEPS_FOR_ONE_FRAME = 55;

export async function demo(flags: ScreenFlags): Promise<void> {
  const logdir = makeFolder();
  const steps = isLive(flags) ? [] : ['--steps', String(STEPS_FOR_ONE_FRAME)];
  const job = fork(new URL('./demo.js', import.meta.url), [logdir, ...steps], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  exitOnSignals();
  process.on('exit', () => {
    job.kill('SIGKILL');
    rmSync(logdir, { recursive: true, force: true, maxRetries: 5 });
  });
  if (!isLive(flags)) await once(job, 'exit');
  await watch([logdir], flags);
}

function makeFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'trainwatch-demo-'));
  } catch (error) {
    throw new UsageError(`cannot make the demo's folder; set TMPDIR to a writable one (${(error as Error).message})`);
  }
}
