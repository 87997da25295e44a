// `npm run dist`: packs the built product and the running Node as an archive and a wheel, for machines without Node.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { pythonPackage } from '../build-python.js';
import { wheelOf } from '../wheel.js';
import { describeBinary, platformOf } from './platform.js';
import { BINARIES, HOME, LAUNCHER, LICENCES, layOut } from './tree.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const { version, description } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const output = process.argv[2] ? resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : join(root, 'release');
const scratch = mkdtempSync(join(tmpdir(), 'trainwatch-release-'));
const topFolder = `trainwatch-${version}`;
const tree = join(scratch, topFolder);

try {
  if (process.platform !== 'linux') throw new Error('it packs the Node that runs it, so run it on Linux');
  // Before anything is copied, and so that a refusal names the real file.
  platformOf({ [process.execPath]: describeBinary(process.execPath) });
  layOut(root, tree);
  const { machine, glibc, symbols, wheelTag } = platformOf(
    Object.fromEntries(BINARIES.map((name) => [name, describeBinary(join(tree, name))])),
  );
  const needs = `Needs Linux on ${machine} with glibc ${glibc} or later, and libstdc++ (${symbols.join(', ')}).`;
  const statement = `trainwatch ${version}, with Node ${process.version}.\n${needs}\n`;
  writeFileSync(join(tree, HOME, 'PLATFORM'), statement);
  mkdirSync(output, { recursive: true });
  const paths = await Promise.all([writeArchive(`linux-${machine}-glibc${glibc}`), writeWheel(wheelTag)]);
  console.log(statement + paths.map((path) => `${path} (${Math.round(statSync(path).size / 1e6)} MB)`).join('\n'));
} catch (error) {
  const { code, path, syscall, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const lacksTool = code === 'ENOENT' && syscall?.startsWith('spawn');
  console.error(`npm run dist: ${lacksTool ? `${path} is not installed` : message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** @param {string} platform */
async function writeArchive(platform) {
  const path = join(output, `${topFolder}-${platform}.tar.gz`);
  // Nothing of who built it, when, or under which umask.
  const flags = ['--sort=name', '--owner=0', '--group=0', '--numeric-owner', '--mtime=2020-01-01 12:00Z'];
  await promisify(execFile)('tar', [...flags, '--mode=u=rwX,go=rX', '-czf', path, '-C', scratch, topFolder]);
  return path;
}

/** @param {string} platform */
function writeWheel(platform) {
  /** @type {import('../wheel.js').Files} */
  const data = {};
  for (const name of readdirSync(tree, { recursive: true, encoding: 'utf8' }).sort()) {
    if (statSync(join(tree, name)).isDirectory()) continue;
    const file = { contents: readFileSync(join(tree, name)), isExecutable: BINARIES.includes(name) };
    data[name === LAUNCHER ? `scripts/${basename(name)}` : `data/${name}`] = file;
  }
  const licences = Object.fromEntries(LICENCES.map((name) => [basename(name), readFileSync(join(tree, HOME, name))]));
  const wheel = wheelOf({ version, platform, summary: description, licences, modules: pythonPackage(root), data });
  writeFileSync(join(output, wheel.name), wheel.contents);
  return join(output, wheel.name);
}
