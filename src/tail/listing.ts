// One folder as it was last listed.
import type { BigIntStats } from 'node:fs';
import { posix } from 'node:path';
import type { Catalogue } from '../model/format.ts';
import type { Problem } from '../model/problem.ts';
import { formatCount } from '../wording/quantities.ts';
import { childEntry, type Entry } from './file-names.ts';
import { type Child, type Children, childrenOf } from './folder-children.ts';
import { type FoundFile, foundFile, identityOf, statusOf } from './found-file.ts';
import { type NameGroup, SimilarNames } from './similar-names.ts';
import { asSystemError, noteUnreadable } from './system-error.ts';

// Timestamps are coarse, so a folder changed this recently may change again without its time moving.
const UNSETTLED_MS = 3000;
// NFS can serve a folder's old attributes for a minute; listing it asks the server.
const LONGEST_CACHE_MS = 60_000;
/**
 * Cost is counted in checks: a check is one `stat` of a file or folder. Listing this many names costs about as much.
 */
const NAMES_PER_CHECK = 30;
/** A large folder is listed again only after this long for each check that it cost. */
const REST_MS_PER_CHECK = 3;
const MOST_NAMED_ONE_BY_ONE = 50;

export interface PassedOver {
  name: string;
  reason: string;
}

const stampOf = (stats: BigIntStats): string => `${identityOf(stats)} ${stats.mtimeNs} ${stats.ctimeNs}`;

export class Listing {
  files: FoundFile[] = [];
  folders: Entry[] = [];
  links: Entry[] = [];
  problems: Problem[] = [];
  readonly similarNames = new SimilarNames();
  /** To be opened, and not yet in `files`, `folders` or `links`. */
  private pending: Child[] = [];
  private byName: PassedOver[] = [];
  private stamp = '';
  private listedMs = -Infinity;
  private restMs = 0;

  constructor(readonly folder: Entry) {}

  get passedOver(): PassedOver[] {
    const waiting = this.similarNames.groups.map(({ pattern, taken, waiting }) => ({
      name: posix.join(this.folder.name, pattern),
      reason: `${formatCount(waiting.length)} not opened, after a look at ${formatCount(taken.length)} with such names`,
    }));
    return [...this.byName, ...waiting];
  }

  get hasPending(): boolean {
    return this.pending.length > 0;
  }

  isDue(stats: BigIntStats, nowMs: number): boolean {
    const ageMs = Math.abs(nowMs - this.listedMs);
    if (ageMs < this.restMs) return false;
    const wasUnsettled = Math.abs(this.listedMs - Number(stats.ctimeMs)) < UNSETTLED_MS;
    // Spread by inode, so that a large tree is not listed again all at once.
    const isOld = ageMs > Math.max(LONGEST_CACHE_MS, 10 * this.restMs) * (1 + Number(stats.ino % 64n) / 16);
    return stampOf(stats) !== this.stamp || this.problems.length > 0 || wasUnsettled || isOld;
  }

  /** Returns its cost, in checks. `listsPassedOver` costs memory in a large tree. */
  *list(
    stats: BigIntStats,
    nowMs: number,
    passOver: Catalogue['passOver'],
    listsPassedOver: boolean,
  ): Generator<void, number> {
    Object.assign(this, { stamp: stampOf(stats), listedMs: nowMs, files: [], folders: [], links: [], problems: [] });
    let children: Children = { kept: [], passedOver: new Map(), count: 0 };
    try {
      children = yield* childrenOf(this.folder, passOver);
    } catch (error) {
      noteUnreadable(this.folder.name, asSystemError(error), this.problems);
    }
    this.similarNames.sample(children);
    this.pending = this.similarNames.taken;
    this.byName = listsPassedOver ? [...children.passedOver].flatMap((each) => this.describePassedOver(...each)) : [];
    const cost = children.count / NAMES_PER_CHECK;
    this.restMs = REST_MS_PER_CHECK * (cost + this.pending.filter(({ type }) => type === 'file').length);
    return cost;
  }

  take(group: NameGroup, count: number): void {
    this.pending = [...this.pending, ...this.similarNames.take(group, count)];
  }

  /** Moves what is pending to `files`, `folders` and `links`. Returns the number of system calls. */
  *addPending(): Generator<void, number> {
    const { pending, similarNames } = this;
    let calls = 0;
    this.pending = [];
    for (const child of pending) {
      const entry = childEntry(this.folder, child);
      if (child.type !== 'file') {
        (child.type === 'folder' ? this.folders : this.links).push(entry);
        continue;
      }
      if (++calls % 64 === 0) yield;
      const stats = statusOf(entry, this.problems);
      if (stats) this.files.push(foundFile(entry, stats, !similarNames.ungrouped.has(child)));
    }
    return calls;
  }

  private describePassedOver(reason: string, names: string[]): PassedOver[] {
    const inFolder = (name: string): string => posix.join(this.folder.name, name);
    if (names.length <= MOST_NAMED_ONE_BY_ONE) return names.map((name) => ({ name: inFolder(name), reason }));
    return [{ name: inFolder('*'), reason: `${reason}: ${formatCount(names.length)} names, such as ${names[0]}` }];
  }
}
