import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { assembled } from '../bin/assemble.js';

const root = fileURLToPath(new URL('..', import.meta.url));

const plugins = [{ name: 'webassembly-text', load: (id) => (id.endsWith('.wat') ? assembled(id) : undefined) }];

// No test may depend on the config or the locale of whoever runs it.
Object.assign(process.env, { XDG_CONFIG_HOME: '/nonexistent', LC_ALL: 'C.UTF-8' });

// A run has one temporary folder, for the tests and for every program that they start, and removes it as it exits.
// The name is short because tests put Unix sockets below it, and a socket's path may have only about 100 bytes.
const runFolder = mkdtempSync(join(tmpdir(), 'tw-'));
// As open as /tmp itself, since some tests run programs as another user.
chmodSync(runFolder, 0o1777);
process.env.TMPDIR = runFolder;
process.once('exit', () => rmSync(runFolder, { recursive: true, force: true, maxRetries: 5 }));

export default defineConfig({
  root,
  test: {
    projects: [
      {
        root,
        plugins,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/integration/**'],
          testTimeout: 60_000,
          // The default of one second would make a wait depend on the machine's speed.
          expect: { poll: { timeout: 50_000 } },
          maxWorkers: '100%',
          // Each of the hundreds of Node processes would parse them, and none uses the network.
          env: { NODE_EXTRA_CA_CERTS: '' },
        },
      },
      {
        root,
        plugins,
        test: {
          name: 'integration',
          include: ['test/integration/**/*.test.ts'],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 120_000 } },
          // Real jobs compete for the cores, and a starved job looks stalled.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
