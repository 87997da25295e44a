// Reads a tmux pane's text. It only asks: nothing is typed into the pane, and no pipe or option is set.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import type { TmuxPane } from '../../model/running-job.ts';
import { orUnknown } from '../or-unknown.ts';

const TIMEOUT_MS = 1500;

interface PaneText {
  /** Wrapped lines are joined. */
  lines: string[];
  /** The line that the cursor is in, such as a progress bar. */
  openLine: string;
}

/** Missing if tmux does not answer, the pane is another terminal's, or a full-screen program covers it. */
export function capturePane({ socket, id, terminal }: TmuxPane, historyLines: number | 'all'): PaneText | undefined {
  const state = ['display-message', '-p', '-t', id, '#{pane_tty} #{alternate_on} #{cursor_x}'];
  const capture = ['capture-pane', '-p', '-J', '-t', id, '-S', historyLines === 'all' ? '-' : `-${historyLines}`];
  const text = orUnknown(() =>
    execFileSync('tmux', ['-u', '-S', socket, ...state, ';', ...capture], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
      maxBuffer: 1 << 28,
    }),
  );
  const [first = '', ...lines] = (text ?? '')
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());
  const [paneTerminal, isCovered, cursorColumn] = first.split(' ');
  if (paneTerminal !== terminal || isCovered !== '0') return undefined;
  const openLine = cursorColumn === '0' ? '' : (lines.pop() ?? '');
  return { lines, openLine };
}

/** Up to 8 s early, since Linux updates a terminal's modification time only that often. */
export const lastPrintedSec = ({ terminal }: TmuxPane): number | undefined =>
  orUnknown(() => statSync(terminal).mtimeMs / 1000);
