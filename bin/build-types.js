// Writes the type declarations of `trainwatch/recorder`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/**
 * @param {string} root
 * @param {string} target
 */
export function buildTypes(root, target) {
  const flags =
    '--ignoreConfig --declaration --emitDeclarationOnly --noCheck --strict --target es2023 --module nodenext';
  const paths = ['--rootDir', 'src', '--outDir', target, 'src/recorder/index.ts'];
  const compiler = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [compiler, ...flags.split(' '), ...paths], { cwd: root, stdio: ['ignore', 2, 2] });
}
