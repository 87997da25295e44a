import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { basename, delimiter, resolve } from 'node:path';
import { causeOf } from '../../tail/system-error.ts';
import { UsageError, warn } from '../exit.ts';
import { recordEnding } from '../run/ending-record.ts';
import { probeEnvironment, startProbe } from '../run/node-probe.ts';
import { PYTHON_FOLDER } from '../run/python-files.ts';
import { SignalRelay } from '../run/signals.ts';

/** As a shell gives them. */
const NOT_FOUND = 127;
const NOT_RUNNABLE = 126;

export async function run(command: string[], flags: { logdir: string; probe: boolean }): Promise<void> {
  if (flags.logdir === '' || command[0] === '') throw new UsageError('the log directory or the command is empty');
  const logdir = resolve(flags.logdir);
  const startMs = Date.now();
  let job: ChildProcess | undefined;
  const relay = new SignalRelay(() => job);
  const [program, ...args] = underNohup(command);
  const probe = flags.probe ? startProbe(logdir) : undefined;
  const env = { ...recordingEnvironment(logdir), ...(probe && probeEnvironment()) };
  let ended: [exitCode: number | null, signal: NodeJS.Signals | null];
  try {
    job = spawn(program!, args, { stdio: 'inherit', env });
    ended = (await once(job, 'exit')) as typeof ended;
  } catch (error) {
    warn(`cannot run ${command[0]}: ${causeOf(error as NodeJS.ErrnoException)}`);
    await probe?.stop();
    process.exit((error as NodeJS.ErrnoException).code === 'ENOENT' ? NOT_FOUND : NOT_RUNNABLE);
  }

  const [exitCode, signal] = ended;
  // Where the directory cannot be written, the job's own recorder has said so.
  await Promise.all([recordEnding(logdir, { startMs, exitCode, signal }), probe?.stop()]);
  relay.stop();
  // Dying of the same signal is what tells a shell script to stop, but a core file of ours would help nobody.
  if (signal && ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
  process.exit(signal ? 128 + constants.signals[signal] : exitCode);
}

function recordingEnvironment(logdir: string): NodeJS.ProcessEnv {
  const PYTHONPATH = [PYTHON_FOLDER, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  return { ...process.env, PYTHONPATH, TRAINWATCH_LOGDIR: logdir, TRAINWATCH_RUN_PID: String(process.pid) };
}

/** Node forgets at its start that SIGHUP was ignored. The shell's `$_` is all that is left to show it. */
function underNohup(command: string[]): string[] {
  return basename(process.env._ ?? '') === 'nohup'
    ? ['/bin/sh', '-c', 'trap "" HUP; exec "$@"', 'sh', ...command]
    : command;
}
