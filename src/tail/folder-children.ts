// What is in one folder, less what its name shows to be no log. Nothing but the folder itself is read.
import { isUtf8 } from 'node:buffer';
import { type Dirent, readdirSync } from 'node:fs';
import type { Catalogue } from '../model/format.ts';
import { type Entry, printableName } from './file-names.ts';

export interface Child {
  name: string;
  /** Only for a name that is not UTF-8. */
  bytes?: Buffer;
  /** `other` is mostly a link. */
  type: 'file' | 'folder' | 'other';
}

export interface Children {
  /** Sorted by name. */
  kept: Child[];
  /** Names by the reason. */
  passedOver: Map<string, string[]>;
  count: number;
}

/** Yields now and then, since a folder can hold a million files. */
export function* childrenOf(folder: Entry, passOver: Catalogue['passOver']): Generator<void, Children> {
  const all = read(folder);
  const children: Children = { kept: [], passedOver: new Map(), count: all.length };
  const prefix = folder.path === '/' ? '/' : `${folder.path}/`;
  const isBeside = (name: string): boolean => all.some((child) => child.name === name);
  for (const [at, child] of all.entries()) {
    if (at % 1024 === 1023) yield;
    const { name, type } = child;
    const reason = type === 'other' ? undefined : passOver(prefix + name, type === 'folder', isBeside);
    if (!reason) children.kept.push(child);
    else if (!children.passedOver.get(reason)?.push(name)) children.passedOver.set(reason, [name]);
  }
  children.kept.sort((a, b) => (a.name < b.name ? -1 : 1));
  return children;
}

/** A buffer for each name costs several times as much, so names are read as bytes only where one is not UTF-8. */
function read({ systemPath }: Entry): Child[] {
  const entries = typeof systemPath === 'string' ? readAsText(systemPath) : undefined;
  if (entries) return entries.map((entry) => ({ name: entry.name, type: typeOf(entry) }));
  return readdirSync(systemPath, { encoding: 'buffer', withFileTypes: true }).map((entry) => ({
    name: printableName(entry.name),
    bytes: isUtf8(entry.name) ? undefined : entry.name,
    type: typeOf(entry),
  }));
}

function readAsText(path: string): Dirent[] | undefined {
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    return entries.some(({ name }) => name.includes('\ufffd')) ? undefined : entries;
  } catch {
    // Where a listing gives no types, Node asks for each by the garbled name. Any other fault comes up again.
    return undefined;
  }
}

const typeOf = (entry: Dirent<string | Buffer>): Child['type'] =>
  entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other';
