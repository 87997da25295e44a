// TensorBoard's Rust loader, the fastest reader of event files that it ships.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export const RUST_LOADER_MISSING =
  "TensorBoard's Rust loader is missing, so there is no comparison. Run `pip install tensorboard` " +
  "(or install conda-forge's tensorboard) and set TRAINWATCH_TEST_PYTHON to that Python.";

export function findRustLoader() {
  const script = 'import tensorboard_data_server as server; print(server.server_binary() or "")';
  const python = process.env.TRAINWATCH_TEST_PYTHON ?? 'python3';
  const path = spawnSync(python, ['-c', script], { encoding: 'utf8' }).stdout?.trim();
  const version = path && spawnSync(path, ['--version'], { encoding: 'utf8' }).stdout?.trim();
  return version ? { path, version } : undefined;
}

/** Seconds from its start to the end of its first load cycle. */
export async function timeRustLoader({ path }, logdir, flags = []) {
  const serving = ['--host', '127.0.0.1', '--port', '0', '--die-after-stdin'];
  const startMs = performance.now();
  const server = spawn(path, ['--logdir', logdir, '--reload', 'once', '--verbose', ...serving, ...flags], {
    stdio: ['pipe', 'ignore', 'pipe'],
    env: { ...process.env, RUST_LOG: 'info' },
  });
  const exited = once(server, 'exit');
  const log = [];
  try {
    for await (const line of createInterface({ input: server.stderr })) {
      if (line.includes('Finished load cycle')) return (performance.now() - startMs) / 1000;
      log.push(line);
      // A loader that gave up on the file would look fast.
      if (/\b(WARN|ERROR)\b/.test(line)) break;
    }
    throw new Error(`The Rust loader failed:\n${log.join('\n')}`);
  } finally {
    server.kill('SIGKILL');
    await exited;
  }
}
