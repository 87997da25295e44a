// Makes a checkout runnable: installs when the lock file is newer than the installed packages, then builds.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

/** @param {string} path */
const changedAtMs = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAtMs('node_modules/.package-lock.json') < changedAtMs('package-lock.json')) {
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // npm's chatter goes to stderr, so that `npm start -- stats --json` keeps a clean stdout.
  const { status } = spawnSync('npm', ['ci', ...flags], { cwd: fileURLToPath(root), stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 70);
}
await import('./build.js');
