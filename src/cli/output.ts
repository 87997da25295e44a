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

/** Linux's own console speaks UTF-8 too, but its font has no braille and few blocks. */
const PLAIN_TERMINALS = /^(dumb|linux.*|vt\d+.*|ansi|cons25)$/;

/** With no locale at all, as in most containers, the terminal is taken to be a modern one. */
export function abilitiesOf({ ascii }: { ascii?: boolean }): { hasColor: boolean; hasUnicode: boolean } {
  const { env, stdout } = process;
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || 'UTF-8';
  const isUnicode = /utf-?8/i.test(locale) && !(stdout.isTTY && PLAIN_TERMINALS.test(env.TERM ?? ''));
  return {
    hasColor: stdout.isTTY && !env.NO_COLOR && env.TERM !== 'dumb',
    hasUnicode: ascii === undefined ? isUnicode : !ascii,
  };
}
