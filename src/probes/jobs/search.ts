// A bounded look for files under a folder, which may be a home directory or hold a data set.
import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { folderEntries } from '../folder-entries.ts';
import { orUnknown } from '../or-unknown.ts';

const DEEPEST = 7;
const MOST_ENTRIES = 10_000;
const MOST_ENTRIES_IN_FOLDER = 2000;

export interface SeenFile {
  path: string;
  modifiedSec: number;
  /** Missing where the file system does not keep it. */
  createdSec?: number;
  isFolder: boolean;
}

interface Search {
  sinceSec: number;
  isPassedOver(path: string, isFolder: boolean): boolean;
  /** Called before each folder is touched. It is left out if this returns false. */
  mayEnter(path: string): boolean;
}

/** With links resolved, as /proc names files. */
export function see(path: string): SeenFile | undefined {
  return orUnknown(() => seeAs(realpathSync.native(path)));
}

function seeAs(path: string): SeenFile | undefined {
  const stats = statSync(path);
  if (!stats.isFile() && !stats.isDirectory()) return undefined;
  const createdSec = stats.birthtimeMs > 0 ? stats.birthtimeMs / 1000 : undefined;
  return { path, modifiedSec: stats.mtimeMs / 1000, createdSec, isFolder: stats.isDirectory() };
}

/** The files written since `sinceSec`. Folders that changed since then come first, and then the shallowest. */
export function filesWrittenUnder(root: string, { sinceSec, isPassedOver, mayEnter }: Search): SeenFile[] {
  const files: SeenFile[] = [];
  const changed = [{ folder: root, depth: 0 }];
  const unchanged: typeof changed = [];
  const seen = new Set([root]);
  for (let entries = 0; entries < MOST_ENTRIES; ) {
    const next = changed.shift() ?? unchanged.shift();
    if (!next) break;
    if (!mayEnter(next.folder)) continue;
    const listed = folderEntries(next.folder, MOST_ENTRIES_IN_FOLDER);
    entries += listed.length + 1;
    const children = listed.flatMap((entry) => {
      const [name, isFolder, isLink] = [entry.name, entry.isDirectory(), entry.isSymbolicLink()];
      const path = join(next.folder, name);
      if (name.startsWith('.') || isPassedOver(path, isFolder) || ((isFolder || isLink) && !mayEnter(path))) return [];
      const child = isLink ? see(path) : orUnknown(() => seeAs(path));
      return child && !seen.has(child.path) && seen.add(child.path) ? child : [];
    });
    for (const child of children.sort((a, b) => b.modifiedSec - a.modifiedSec)) {
      const isNew = child.modifiedSec >= sinceSec;
      if (!child.isFolder && isNew) files.push(child);
      if (child.isFolder && next.depth < DEEPEST && !root.startsWith(join(child.path, '/')))
        (isNew ? changed : unchanged).push({ folder: child.path, depth: next.depth + 1 });
    }
  }
  return files;
}
