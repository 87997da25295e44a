// Lays the Python recorder out for `trainwatch run`, and packs it as a wheel. Building needs no Python.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';

/**
 * @param {string} root
 * @param {string} target
 * @param {string} version
 */
export function buildPython(root, target, version) {
  const source = join(root, 'src/recorder/python');
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(py|typed)$/.test(name));
  const files = names.sort().map((name) => /** @type {const} */ ([name, readFileSync(join(source, name))]));
  for (const [name, contents] of files) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    writeFileSync(join(target, name), contents);
  }
  // Not sitecustomize.py, which once installed would hide the user's own.
  const packaged = files.filter(([name]) => name.startsWith('trainwatch/'));
  const wheel = wheelOf(Object.fromEntries(packaged), version, readFileSync(join(root, 'LICENSE')));
  writeFileSync(join(target, `trainwatch-${version}-py3-none-any.whl`), wheel);
}

/**
 * @param {Record<string, Buffer>} packaged
 * @param {string} version
 * @param {Buffer} licence
 */
function wheelOf(packaged, version, licence) {
  const info = `trainwatch-${version}.dist-info`;
  const lines = (/** @type {string[]} */ ...each) => Buffer.from(`${each.join('\n')}\n`);
  const files = {
    ...packaged,
    [`${info}/LICENSE`]: licence,
    [`${info}/METADATA`]: lines(
      'Metadata-Version: 2.1',
      'Name: trainwatch',
      `Version: ${version}`,
      'Summary: Spans, scalars and phases for trainwatch, the terminal monitor for training jobs',
      'License: MIT',
      'Requires-Python: >=3.9',
    ),
    [`${info}/WHEEL`]: lines(
      'Wheel-Version: 1.0',
      'Generator: trainwatch',
      'Root-Is-Purelib: true',
      'Tag: py3-none-any',
    ),
  };
  const record = Object.entries(files).map(
    ([name, contents]) =>
      `${name},sha256=${createHash('sha256').update(contents).digest('base64url')},${contents.length}`,
  );
  // A fixed time, so that the same source gives the same bytes.
  return zipSync(
    { ...files, [`${info}/RECORD`]: lines(...record, `${info}/RECORD,,`) },
    { mtime: '2020-01-01T12:00:00' },
  );
}
