import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, tempFolder } from './support/folders.ts';

// The test starts a second run of this file, in which it leaves a folder behind.
test('a test run removes what its tests leave in the temporary folder', () => {
  if (process.env.LEAVES_A_FOLDER) return void mkdtempSync(join(tmpdir(), 'left-'));
  const TMPDIR = tempFolder();
  const args = [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    'test/vitest.config.ts',
    'test/temp-folder.test.ts',
  ];
  const env = { ...process.env, TMPDIR, LEAVES_A_FOLDER: '1', NO_COLOR: '1' };
  const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: 'utf8' });
  expect(stdout).toContain('1 passed');
  expect(readdirSync(TMPDIR)).toEqual([]);
});
