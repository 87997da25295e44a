// A job's newest checkpoints, and the room left beside them. A look costs a bounded number of system calls.
import { statfsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Checkpoint, Storage } from '../model/hardware.ts';
import { folderEntries } from './folder-entries.ts';
import { orUnknown } from './or-unknown.ts';

const CHECKPOINT_FILE = /\.(ckpt|pt|pth|pth\.tar|safetensors|keras|h5)$/i;
const CHECKPOINT_FOLDER = /^(checkpoint|ckpt|iter|step|global_step|epoch)[-_=]?\d+|\.ckpt$/i;
/** Only sub-folders with these names are searched, since a data set can be made of `.pt` files too. */
const PARENT_FOLDER = /check|ckpt|save|weights|models?$|snapshot|output/i;
const STEP = /(?:checkpoint|ckpt|iter|step)[-_=]?(\d+)/i;

const DEEPEST = 2;
const MOST_ENTRIES = 2000;
const MOST_CANDIDATES = 40;
const KEPT = 3;

export class StorageProbe {
  /** A sharded checkpoint has a file per rank, so one that has not changed is not added up again. */
  private sizes = new Map<string, { savedSec: number; sizeBytes?: number; isSettled: boolean }>();

  /** `folders` are tried in order, until one holds a checkpoint. */
  look(folders: string[]): Storage {
    let found: string[] = [];
    for (const folder of folders) if (found.length === 0) found = candidatesIn(folder, DEEPEST);
    const stepOf = (path: string): number => Number(STEP.exec(basename(path))?.[1]);
    const newest = found
      .sort((a, b) => (stepOf(b) || Infinity) - (stepOf(a) || Infinity) || 0)
      .slice(0, MOST_CANDIDATES)
      .flatMap((path) => orUnknown(() => ({ path, stats: statSync(path) })) ?? [])
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
      .slice(0, KEPT);
    const before = this.sizes;
    this.sizes = new Map();
    const checkpoints = newest.map(({ path, stats }): Checkpoint => {
      const [savedSec, known] = [stats.mtimeMs / 1000, before.get(path)];
      const isKnown = known?.isSettled && known.savedSec === savedSec;
      const sizeBytes = stats.isFile() ? stats.size : isKnown ? known.sizeBytes : sizeOf(path, DEEPEST);
      this.sizes.set(path, { savedSec, sizeBytes, isSettled: known !== undefined && known.sizeBytes === sizeBytes });
      return { name: basename(path), savedSec, sizeBytes, step: stepOf(path) || undefined };
    });
    const folder = newest[0] ? dirname(newest[0].path) : folders[0]!;
    const space = orUnknown(() => statfsSync(folder));
    const numbered = found.filter(stepOf).map((path) => ({ name: basename(path), step: stepOf(path) }));
    // A bucket mount may report no size at all.
    return { folder, checkpoints, numbered, freeBytes: space?.blocks ? space.bavail * space.bsize : undefined };
  }
}

function candidatesIn(folder: string, depth: number): string[] {
  return folderEntries(folder, MOST_ENTRIES).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (CHECKPOINT_FILE.test(entry.name) || (entry.isDirectory() && CHECKPOINT_FOLDER.test(entry.name))) return path;
    return !entry.isFile() && depth > 0 && PARENT_FOLDER.test(entry.name) ? candidatesIn(path, depth - 1) : [];
  });
}

/** Unknown for a folder that has too many files, or is too deep, to add up. */
function sizeOf(folder: string, depth: number): number | undefined {
  const entries = folderEntries(folder, MOST_ENTRIES);
  if (entries.length >= MOST_ENTRIES) return undefined;
  const bytes = entries.reduce((total, entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return total + (orUnknown(() => statSync(path).size) ?? 0);
    return total + ((depth > 0 ? sizeOf(path, depth - 1) : undefined) ?? Number.NaN);
  }, 0);
  return Number.isNaN(bytes) ? undefined : bytes;
}
