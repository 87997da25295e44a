// Takes the terminal over, and gives it back as it was on every way out of the process.
import { openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { isatty, ReadStream } from 'node:tty';
import type { Terminal } from '../ui/ink/ink-screen.tsx';
import { EXIT } from './exit.ts';
import { wantsColor } from './output.ts';

// The alternate screen, no cursor, and no wrapping should the terminal think a character wider than we do.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const ENDING_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/** So that `exit` handlers run. The code is the one a shell reports for the signal. */
export function exitOnSignals(): void {
  for (const signal of ENDING_SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

export function takeTerminal(): Terminal {
  const { stdout } = process;
  const keyboard = openKeyboard();
  exitOnSignals();
  process.on('exit', () => restore(keyboard));
  // A lost connection does not always come with a SIGHUP.
  for (const event of ['end', 'error']) keyboard?.on(event, () => process.exit(EXIT.ok));
  keyboard?.setRawMode(true);
  stdout.write(ENTER);
  return {
    size: () => ({ width: stdout.columns || 80, height: stdout.rows || 24 }),
    write: (bytes) => stdout.write(bytes),
    keyboard,
    hasColor: wantsColor(),
  };
}

function openKeyboard(): NodeJS.ReadStream | undefined {
  try {
    return isatty(0) ? process.stdin : new ReadStream(openSync('/dev/tty', 'r'));
  } catch {
    // No controlling terminal: the screen still works, and a signal ends it.
    return undefined;
  }
}

function restore(keyboard?: NodeJS.ReadStream): void {
  try {
    writeSync(1, LEAVE);
    keyboard?.setRawMode(false);
  } catch {
    // The terminal is gone, so there is nothing to restore.
  }
}
