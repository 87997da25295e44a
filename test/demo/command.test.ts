import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';

test.each([
  ['missing', {}, 'npm install @tensorflow/tfjs-node-gpu'],
  ['not built', { 'node_modules/@tensorflow/tfjs-node-gpu/index.js': "throw new Error('no addon')" }, 'npm rebuild'],
])('`demo --tfjs` says what to do when the package is %s', async (_, files, advice) => {
  const temp = tempFolder();
  const result = trainwatch(['demo', '--tfjs'], { cwd: tempFolder(files), env: { TMPDIR: temp } });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(advice) });
  await expect.poll(() => readdirSync(temp), { timeout: 30_000 }).toEqual([]);
});
