// Finds the files under a log directory. Each is found once, however many links lead to it.
import type { BigIntStats } from 'node:fs';
import { posix } from 'node:path';
import type { Catalogue } from '../model/format.ts';
import type { Problem } from '../model/problem.ts';
import { childEntry, type Entry } from './file-names.ts';
import { type FoundFile, foundFile, identityOf, statusOf } from './found-file.ts';
import { Listing, type PassedOver } from './listing.ts';
import { realPath } from './real-path.ts';
import { MOST_WALK_CALLS_PER_SEC } from './schedule.ts';
import { moreToOpen } from './similar-names.ts';

/**
 * With more folders and links side by side than this, as with a data set's classes, the quiet ones are checked seldom.
 */
const MOST_CHECKED_ALWAYS = 32;
const QUIET_AFTER_MS = 60_000;
/**
 * Groups of similar names whose sample holds no log are opened too, the smallest first, until this many checks are
 * spent.
 */
const SPARE_CHECKS = 5000;
/** The smaller budget where that would not cover all the names, as beside a data set. */
const SPARE_CHECKS_BESIDE_DATA = 1000;
const SPARE_CHECKS_AT_ONCE = 250;

export interface WalkResult {
  rootExists: boolean;
  files: FoundFile[];
  /** Only those that are passed over for what they are, such as a pipe, and not for their name. */
  passedOver: PassedOver[];
  problems: Problem[];
  /** Only the calls that every walk makes, which set how often to walk. */
  systemCalls: number;
  entryCount: number;
  /** Whether any folder gave new entries. */
  hasListed: boolean;
}

/** What was at a folder's or a link's path. */
interface PathState {
  checkedMs: number;
  changedMs: number;
  problems: Problem[];
  /** Missing if nothing is there. */
  identity?: string;
  reasonToSkip?: string;
  file?: FoundFile;
  listing?: Listing;
}

export class Walker {
  private states = new Map<string, PathState>();
  private seldomCount = 0;
  private spareChecks = SPARE_CHECKS;
  /** Whether the next walk is paid for from `spareChecks`. */
  private isSpending = false;

  constructor(
    private readonly root: Entry,
    private readonly passOver: Catalogue['passOver'],
    /** Whether to name what is passed over by its name. */
    private readonly listsPassedOver: boolean,
    /** The identity of the file that this command prints to. */
    private readonly ownOutput?: string,
  ) {}

  get passedOver(): PassedOver[] {
    return [...this.states.values()].flatMap(({ listing }) => listing?.passedOver ?? []);
  }

  /**
   * Yields often, so that a long walk can be paused. Links come last, so a file is shown under its real path.
   * A walk for `new` entries does not check again the paths that the last walk saw.
   */
  *walk(nowMs: number, scope: 'all' | 'new'): Generator<void, WalkResult> {
    const walked: WalkResult = {
      rootExists: false,
      files: [],
      passedOver: [],
      problems: [],
      systemCalls: 0,
      entryCount: 0,
      hasListed: false,
    };
    const states = new Map<string, PathState>();
    const seen = new Map<string, string>(this.ownOutput ? [[this.ownOutput, "this command's output"]] : []);
    const isNew = (identity: string, { name }: Entry): boolean => {
      const first = seen.get(identity);
      if (first === undefined) seen.set(identity, name);
      else walked.passedOver.push({ name, reason: `the same as ${first}` });
      return first === undefined;
    };
    type Visit = { entry: Entry; isAmongMany: boolean };
    const [folders, links]: [Visit[], Visit[]] = [[{ entry: this.root, isAmongMany: false }], []];
    const seldomMs = (1000 * this.seldomCount) / MOST_WALK_CALLS_PER_SEC;
    let [cost, seldomCount] = [0, 0];

    for (let [folder, link] = [0, 0]; folder < folders.length || link < links.length; ) {
      const isLink = folder === folders.length;
      const { entry, isAmongMany } = isLink ? links[link++]! : folders[folder++]!;
      let state = this.states.get(entry.path);
      const isSeldom = isAmongMany && !(state && Math.abs(nowMs - state.changedMs) < QUIET_AFTER_MS);
      if (isSeldom) seldomCount++;
      else walked.systemCalls++;
      let stats: BigIntStats | undefined;
      if (!state || (scope === 'all' && (!isSeldom || Math.abs(nowMs - state.checkedMs) >= seldomMs))) {
        yield;
        cost++;
        const problems: Problem[] = [];
        stats = statusOf(entry, problems);
        const listing = stats?.isDirectory() ? state?.listing : undefined;
        state = {
          checkedMs: nowMs,
          changedMs: 0,
          problems,
          listing,
          ...(stats && this.describe(entry, stats, isLink)),
        };
      }
      states.set(entry.path, state);
      for (const problem of state.problems) walked.problems.push(problem);
      if (state.identity === undefined) continue;
      walked.rootExists = true;
      if (state.reasonToSkip) walked.passedOver.push({ name: entry.name, reason: state.reasonToSkip });
      if (state.reasonToSkip || !isNew(state.identity, entry)) {
        state.listing = undefined;
        continue;
      }
      if (state.file) {
        walked.files.push(state.file);
        continue;
      }

      state.listing ??= new Listing(entry);
      const { listing } = state;
      if (stats && listing.isDue(stats, nowMs))
        cost += yield* listing.list(stats, nowMs, this.passOver, this.listsPassedOver);
      walked.hasListed ||= listing.hasPending;
      if (listing.hasPending) cost += yield* listing.addPending();
      const areMany = isAmongMany || listing.folders.length + listing.links.length > MOST_CHECKED_ALWAYS;
      for (const file of listing.files) if (isNew(file.identity, file)) walked.files.push(file);
      for (const child of listing.folders) folders.push({ entry: child, isAmongMany: areMany });
      for (const child of listing.links) links.push({ entry: child, isAmongMany: areMany });
      for (const problem of listing.problems) walked.problems.push(problem);
    }
    if (this.isSpending) this.spareChecks -= cost;
    Object.assign(this, { states, seldomCount, isSpending: false });
    return { ...walked, entryCount: states.size + walked.files.length };
  }

  /**
   * Call when all that was found has been read. Returns whether more similar names were taken, which the next walk
   * finds.
   */
  takeMore(logPaths: () => string[]): boolean {
    const groups = [...this.states.values()].flatMap(
      ({ listing }) => listing?.similarNames.groups.map((group) => ({ listing, group })) ?? [],
    );
    if (groups.length === 0) return false;
    const holders = withFoldersAbove(logPaths());
    let hasTaken = false;
    for (const { listing, group } of groups.filter((each) => holders.has(each.listing.folder.path))) {
      const count = moreToOpen(group, (child) => holders.has(childEntry(listing.folder, child).path));
      if (count > 0) listing.take(group, count);
      hasTaken ||= count > 0;
    }
    if (hasTaken || this.spareChecks <= 0) return hasTaken;

    const waiting = groups.reduce((count, { group }) => count + group.waiting.length, 0);
    if (waiting > this.spareChecks) this.spareChecks = Math.min(this.spareChecks, SPARE_CHECKS_BESIDE_DATA);
    let left = SPARE_CHECKS_AT_ONCE;
    for (const { listing, group } of groups.sort((a, b) => a.group.waiting.length - b.group.waiting.length)) {
      const count = Math.min(left, group.waiting.length);
      if (count > 0) listing.take(group, count);
      left -= count;
    }
    this.isSpending = true;
    return true;
  }

  private describe(entry: Entry, stats: BigIntStats, isLink: boolean): Partial<PathState> {
    const named = entry === this.root ? { ...entry, name: posix.basename(entry.path) } : entry;
    return {
      identity: identityOf(stats),
      changedMs: Number(stats.ctimeMs),
      reasonToSkip: reasonToSkipType(stats) ?? (isLink ? this.reasonToSkipLink(entry, stats) : undefined),
      file: stats.isFile() ? foundFile(named, stats, false) : undefined,
    };
  }

  private reasonToSkipLink(link: Entry, stats: BigIntStats): string | undefined {
    const reason = this.passOver(link.path, stats.isDirectory());
    if (reason || !stats.isDirectory()) return reason;
    const leadsAbove = realPath(this.root.path).startsWith(posix.join(realPath(link.path), '/'));
    return leadsAbove ? 'a link to a folder above the log directory' : undefined;
  }
}

/** Opening a FIFO would block, and reading one would take the job's data from whoever it is meant for. */
function reasonToSkipType(stats: BigIntStats): string | undefined {
  return stats.isFile() || stats.isDirectory() ? undefined : 'not a regular file';
}

function withFoldersAbove(paths: string[]): Set<string> {
  const all = new Set<string>();
  for (const path of paths) for (let at = path; !all.has(at); at = posix.dirname(at)) all.add(at);
  return all;
}
