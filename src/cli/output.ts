import { once } from 'node:events';
import { EXIT, exitOnError, UsageError } from './exit.ts';

/** A reader that has had enough, such as `head`, is no error. */
export function endQuietlyOnClosedPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'EIO') process.exit(process.exitCode ?? EXIT.ok);
    exitOnError(new UsageError(`cannot write the output: ${error.message}`));
  });
  // Nobody is left to read a warning, and the results may still be wanted.
  process.stderr.on('error', () => {});
}

export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export const wantsColor = (): boolean => process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
