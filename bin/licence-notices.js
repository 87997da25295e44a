import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/**
 * The licence text of every package that one of the bundled files comes from.
 * @param {string} root
 * @param {string[]} bundledFiles
 * @returns {string}
 */
export function licenceNotices(root, bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].map((folder) => noticeOf(resolve(root, folder))).sort();
  return ['trainwatch bundles the packages below.', ...new Set(notices)].join(`\n\n${'-'.repeat(78)}\n\n`);
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} is bundled but states no licence`);
    texts.push(`Copyright ${author?.name ?? author ?? `the ${name} authors`}. The package ships no licence file.`);
  }
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
