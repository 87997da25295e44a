// Lays the Python recorder out for `trainwatch run`, and packs it as a wheel. Building needs no Python.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { wheelOf } from './wheel.js';

const SOURCE = 'src/recorder/python';

/**
 * @param {string} root
 * @param {string} target
 * @param {string} version
 */
export function buildPython(root, target, version) {
  const modules = pythonPackage(root);
  const startUp = { 'sitecustomize.py': { contents: readFileSync(join(root, SOURCE, 'sitecustomize.py')) } };
  for (const [name, { contents }] of Object.entries({ ...modules, ...startUp })) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    writeFileSync(join(target, name), contents);
  }
  const wheel = wheelOf({
    version,
    platform: 'any',
    summary: 'Spans, scalars and phases for trainwatch, the terminal monitor for training jobs',
    licences: { LICENSE: readFileSync(join(root, 'LICENSE')) },
    modules,
  });
  writeFileSync(join(target, wheel.name), wheel.contents);
}

/**
 * What `import trainwatch` needs. Not sitecustomize.py, which once installed would hide the user's own.
 * @param {string} root
 * @returns {import('./wheel.js').Files}
 */
export function pythonPackage(root) {
  const source = join(root, SOURCE);
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /^trainwatch[\\/].*\.(py|typed)$/.test(name),
  );
  return Object.fromEntries(names.sort().map((name) => [name, { contents: readFileSync(join(source, name)) }]));
}
