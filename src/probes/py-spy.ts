// Asks py-spy for a running Python process's stack.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Frame } from '../model/incident.ts';

const TIMEOUT_MS = 10_000;
const MOST_FRAMES = 100;

interface PySpyThread {
  os_thread_id: number | null;
  thread_name: string | null;
  frames: { name: string; filename: string; line: number }[];
}

/** The main thread's frames, or why there are none. The process is not paused. */
export async function pySpyFrames(pid: number): Promise<Frame[] | string> {
  try {
    const args = ['dump', '--json', '--nonblocking', '--pid', String(pid)];
    const { stdout } = await promisify(execFile)('py-spy', args, { timeout: TIMEOUT_MS, maxBuffer: 1 << 24 });
    const threads = JSON.parse(stdout) as PySpyThread[];
    const main =
      threads.find((each) => each.os_thread_id === pid || each.thread_name === 'MainThread') ?? threads.at(-1);
    if (!main?.frames.length) return 'py-spy found no Python frames';
    return main.frames
      .slice(0, MOST_FRAMES)
      .map(({ filename, line, name }) => ({ file: filename, line, function: name }));
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    return code === 'ENOENT' ? 'py-spy is not installed' : `py-spy failed: ${(stderr || message).split('\n')[0]}`;
  }
}
