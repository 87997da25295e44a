import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';

// systeminformation has entry points that work unbundled and fail once split into chunks, as dist/ is.
test("a split bundle reads this host's memory", () => {
  const outdir = mkdtempSync(join(tmpdir(), 'trainwatch-host-'));
  onTestFinished(() => rmSync(outdir, { recursive: true }));
  const contents = `import { readHost } from '../../src/probes/host.ts';
    console.log(JSON.stringify(await readHost()));`;
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    banner: { js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);' },
  });
  const host = JSON.parse(execFileSync(process.execPath, [join(outdir, 'stdin.mjs')], { encoding: 'utf8' }));
  expect(host).toEqual({ memoryUsedBytes: expect.any(Number), memoryTotalBytes: totalmem() });
  expect(host.memoryUsedBytes).toBeGreaterThan(0);
  expect(host.memoryUsedBytes).toBeLessThan(host.memoryTotalBytes);
});
