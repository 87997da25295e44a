import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './folders.ts';

/** The interpreter that TRAINWATCH_TEST_PYTHON names, once it is known to have `modules`. */
export function pythonWith(...modules) {
  const python = process.env.TRAINWATCH_TEST_PYTHON;
  const advice = `Set TRAINWATCH_TEST_PYTHON to a Python that has ${modules.join(' and ')}: see docs/development.md.`;
  if (!python) throw new Error(advice);
  const check = 'import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))';
  if (spawnSync(python, ['-c', check, ...modules]).status !== 0) throw new Error(`${python} will not do. ${advice}`);
  return python;
}

/** Starts a script of test/fixtures/jobs, which is killed when the test ends. */
export function startJob(python, script, args) {
  const child = spawn(python, [join(ROOT, 'test/fixtures/jobs', script), ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    // In the tests' own process group, a paused job would get SIGHUP when the shell that started them exits.
    detached: true,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (output += bytes));
  const closed = once(child, 'close');
  return {
    /** Freezes the job as soon as it has printed `text`. */
    async pauseAt(text) {
      while (!output.includes(text)) {
        const hasEnded = await Promise.race([closed.then(() => true), once(child.stdout, 'data').then(() => false)]);
        if (hasEnded) throw new Error(`${script} ended before it could be paused at "${text}":\n${output}`);
      }
      child.kill('SIGSTOP');
    },
    kill: () => child.kill('SIGKILL'),
    resume: () => child.kill('SIGCONT'),
    async finish() {
      const [code, signal] = await closed;
      if (code !== 0) throw new Error(`${script} ended with ${signal ?? code}:\n${output}`);
    },
  };
}

/** Statistics by tag, from TensorBoard's own reader and NumPy. */
export function tensorBoardStats(logdir) {
  const script = join(ROOT, 'test/support/tensorboard_stats.py');
  return JSON.parse(
    execFileSync(pythonWith('tensorboard', 'numpy'), [script, logdir], { encoding: 'utf8', stdio: 'pipe' }),
  );
}

/** The oldest Python that the recorder supports, where one is named. */
export const oldestPython = () => process.env.TRAINWATCH_TEST_OLDEST_PYTHON ?? pythonWith('pip');
