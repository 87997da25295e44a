// A week of 50 tags at 10 Hz, under the default memory limit.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { webAssemblyText } from '../../../bin/assemble.js';

export async function run(folder) {
  const outfile = join(folder, 'replay.mjs');
  await build({
    entryPoints: [fileURLToPath(new URL('../week-replay.js', import.meta.url))],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    plugins: [webAssemblyText],
  });
  execFileSync(process.execPath, ['--expose-gc', outfile], { cwd: folder, stdio: 'inherit' });
}
