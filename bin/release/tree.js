// The files of a self-contained install: the command in bin/, and all that it needs in libexec/.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const LAUNCHER = 'bin/trainwatch';
/** launcher.c names it too. */
export const HOME = 'libexec/trainwatch';
export const LICENCES = ['LICENSE', 'NODE-LICENSE', 'dist/THIRD-PARTY-NOTICES.txt'];

const ADDON_PACKAGE = `node_modules/@koromix/koffi-linux-${process.arch}`;
const ADDON = `${ADDON_PACKAGE}/linux_${process.arch}/koffi.node`;
export const BINARIES = [LAUNCHER, `${HOME}/node`, `${HOME}/${ADDON}`];

/** Not its C++ sources, nor its build for musl. */
const KOFFI_FILES = [
  ...['package.json', 'LICENSE.txt', 'index.js', 'src/koffi/index.js', 'src/koffi/src/static.js'].map(
    (name) => `node_modules/koffi/${name}`,
  ),
  ...['node-addon-api/LICENSE.md', 'node-api-headers/LICENSE'].map((name) => `node_modules/koffi/vendor/${name}`),
  `${ADDON_PACKAGE}/package.json`,
  `${ADDON_PACKAGE}/index.js`,
  ADDON,
];

/** From the folder above Node's own: as in the official archives, and as in their .deb and .rpm packages. */
const NODE_LICENCE_PLACES = ['LICENSE', 'share/doc/nodejs/LICENSE', 'share/doc/node/LICENSE'];

/**
 * @param {string} root a built checkout
 * @param {string} target
 */
export function layOut(root, target) {
  if (!existsSync(join(root, ADDON))) throw new Error(`${ADDON} is missing. Run npm ci, with optional dependencies`);
  const home = join(target, HOME);
  const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of [...files, 'package.json', 'README.md', 'LICENSE', ...KOFFI_FILES]) {
    const filter = (/** @type {string} */ path) => !path.endsWith('__pycache__');
    cpSync(join(root, name), join(home, name), { recursive: true, dereference: true, filter });
  }
  writeFileSync(join(home, 'NODE-LICENSE'), nodeLicence());
  cpSync(process.execPath, join(home, 'node'));
  chmodSync(join(home, 'node'), 0o755);

  mkdirSync(dirname(join(target, LAUNCHER)));
  const flags = ['-Os', '-s', '-Wall', '-Wextra', '-nostartfiles'];
  execFileSync('gcc', [...flags, '-o', join(target, LAUNCHER), join(root, 'bin/release/launcher.c')]);
}

function nodeLicence() {
  const paths = NODE_LICENCE_PLACES.map((place) => join(process.execPath, '../..', place));
  const texts = paths.filter(existsSync).map((path) => readFileSync(path, 'utf8'));
  const licence = texts.find((text) => text.startsWith('Node.js is licensed'));
  if (!licence) throw new Error(`Node cannot be packed without its licence, which is in none of ${paths.join(', ')}`);
  return licence;
}
