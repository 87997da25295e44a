// Packs a Python wheel, without Python.
import { createHash } from 'node:crypto';
import { zipSync } from 'fflate';

/** @typedef {Record<string, { contents: Uint8Array, isExecutable?: boolean }>} Files */

const MADE_ON_UNIX = 3;

/**
 * @param {object} wheel
 * @param {string} wheel.version
 * @param {string} wheel.platform `any`, or a tag such as `manylinux_2_28_x86_64`
 * @param {string} wheel.summary
 * @param {Record<string, Uint8Array>} wheel.licences
 * @param {Files} wheel.modules what goes in site-packages
 * @param {Files} [wheel.data] below `scripts/` and `data/`, which go in the environment's bin folder and its top
 */
export function wheelOf({ version, platform, summary, licences, modules, data = {} }) {
  const [release, tag] = [`trainwatch-${version}`, `py3-none-${platform}`];
  const info = `${release}.dist-info`;
  const lines = (/** @type {string[]} */ ...each) => ({ contents: Buffer.from(`${each.join('\n')}\n`) });
  /** @type {Files} */
  const files = { ...modules };
  for (const [name, file] of Object.entries(data)) files[`${release}.data/${name}`] = file;
  for (const [name, contents] of Object.entries(licences)) files[`${info}/${name}`] = { contents };
  files[`${info}/METADATA`] = lines(
    'Metadata-Version: 2.1',
    'Name: trainwatch',
    `Version: ${version}`,
    `Summary: ${summary}`,
    'License: MIT',
    'Requires-Python: >=3.9',
  );
  files[`${info}/WHEEL`] = lines(
    'Wheel-Version: 1.0',
    'Generator: trainwatch',
    `Root-Is-Purelib: ${platform === 'any'}`,
    `Tag: ${tag}`,
  );
  const record = Object.entries(files).map(
    ([name, { contents }]) =>
      `${name},sha256=${createHash('sha256').update(contents).digest('base64url')},${contents.length}`,
  );
  files[`${info}/RECORD`] = lines(...record, `${info}/RECORD,,`);

  /** @type {import('fflate').Zippable} */
  const entries = {};
  for (const [name, { contents, isExecutable }] of Object.entries(files))
    entries[name] = [contents, { os: MADE_ON_UNIX, attrs: (isExecutable ? 0o100755 : 0o100644) * 2 ** 16 }];
  // A fixed time, so that the same source gives the same bytes.
  return { name: `${release}-${tag}.whl`, contents: zipSync(entries, { mtime: '2020-01-01T12:00:00' }) };
}
