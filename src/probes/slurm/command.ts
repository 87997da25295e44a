// Runs one of Slurm's commands, with a time limit.
import { execFile } from 'node:child_process';

const TIMEOUT_MS = 20_000;

export class SlurmFailure extends Error {
  constructor(
    message: string,
    /** Asking again would not help. */
    readonly isLasting: boolean,
  ) {
    super(message);
  }
}

/** Resolves to what the command prints, and rejects with a `SlurmFailure`. */
export function runSlurm(command: string, args: string[]): Promise<string> {
  const env = { ...process.env, SLURM_TIME_FORMAT: '%s' };
  const options = { env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 1 << 26 } as const;
  return new Promise((resolve, reject) => {
    const kill = (): void => void child.kill('SIGKILL');
    const child = execFile(command, args, options, (error, stdout, stderr) => {
      process.off('exit', kill);
      if (!error) resolve(stdout);
      else if (error.code === 'ENOENT') reject(new SlurmFailure(`${command} is not on the PATH`, true));
      else if (error.killed) reject(new SlurmFailure('Slurm is not answering', false));
      else reject(new SlurmFailure(`${command}: ${(stderr || stdout).trim().split('\n').at(-1)}`, false));
    });
    process.once('exit', kill);
  });
}
