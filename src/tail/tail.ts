// Follows every log under one directory, in slices of work short enough to leave the process responsive.
import { posix, resolve } from 'node:path';
import type { Catalogue } from '../model/format.ts';
import type { LogStore } from '../model/log-store.ts';
import type { Problem } from '../model/problem.ts';
import { Alternatives } from './alternatives.ts';
import { FollowedFile } from './followed-file.ts';
import type { PassedOver } from './listing.ts';
import { Schedule, SLACK_SEC, walkIntervalSec } from './schedule.ts';
import { Walker, type WalkResult } from './walker.ts';

interface TailOptions {
  /** A directory or a single file. It need not exist yet. */
  root: string;
  /** What the root is called in the names of its files. */
  rootName: string;
  catalogue: Catalogue;
  store: LogStore;
  listsPassedOver?: boolean;
  ownOutput?: string;
}

/** Blocks for a few milliseconds, while a database's writer commits. Reading is synchronous, so a timer cannot be used. */
const sleep = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const MANY_FILES = 256;

export class Tail {
  readonly root: string;
  private readonly walker: Walker;
  private readonly alternatives = new Alternatives();
  private readonly followed = new Map<string, FollowedFile>();
  /** Files take turns, a piece each, so that a long one holds up no other. */
  private readonly queue = new Set<FollowedFile>();
  private readonly schedule = new Schedule();
  private readonly unreadable = new Set<FollowedFile>();
  /** What is left to do once the queue is empty. */
  private readonly todo = { pickBest: false, takeMore: false };
  private stage: 'first reads' | 'catching up' | 'following' = 'first reads';
  private likely?: string[];
  private walk?: Generator<void, WalkResult>;
  private walked?: WalkResult;
  private walkDueSec = -Infinity;
  private walkedSec = -Infinity;

  constructor(private readonly options: TailOptions) {
    this.root = resolve(options.root);
    const root = { path: this.root, name: options.rootName, systemPath: this.root };
    this.walker = new Walker(root, options.catalogue.passOver, options.listsPassedOver ?? false, options.ownOutput);
  }

  /** Whether no file has been written in the last few seconds. */
  get isQuiet(): boolean {
    return this.schedule.isQuiet;
  }

  fileAt(path: string): FollowedFile | undefined {
    return this.followed.get(path);
  }

  get files(): FollowedFile[] {
    return [...this.followed.values()];
  }

  /** Undefined until the first walk is over. */
  get rootExists(): boolean | undefined {
    return this.walked?.rootExists;
  }

  get rootIsFile(): boolean {
    return this.followed.has(this.root);
  }

  get passedOver(): PassedOver[] {
    return [...(this.walked?.passedOver ?? []), ...this.walker.passedOver];
  }

  get problems(): Problem[] {
    return [...(this.walked?.problems ?? []), ...[...this.unreadable].map((file) => file.problem!)];
  }

  get hasWork(): boolean {
    return this.walk !== undefined || this.queue.size > 0;
  }

  get unreadBytes(): number {
    let bytes = 0;
    for (const file of this.queue) bytes += file.unreadBytes;
    return bytes;
  }

  /** Queues the files that are due for a poll, and starts a walk if one is due. */
  plan(nowSec: number): void {
    const isWalkDue = nowSec >= this.walkDueSec - SLACK_SEC || nowSec < this.walkedSec;
    if (isWalkDue) this.walk ??= this.walker.walk(nowSec * 1000, 'all');
    const due = this.schedule.due(nowSec);
    // Thousands of busy files can fall due as fast as they are polled, and the first load would then never end.
    // So during that load they are polled only once more, when its queue is nearly empty.
    if (this.stage !== 'following' && due.length > MANY_FILES) {
      if (this.stage === 'catching up' || this.queue.size > MANY_FILES) return;
      this.stage = 'catching up';
    }
    for (const file of due) this.queue.add(file);
  }

  /** A hint that something happened at `path`. */
  wake(path: string): void {
    const file = this.followed.get(path);
    if (file) this.queue.add(file);
    else if (!this.options.catalogue.passOver(path, false)) this.hurryWalk();
  }

  /** Does planned work until there is none, or `isOutOfTime` says to stop. */
  work(nowSec: number, isOutOfTime: () => boolean): void {
    // One iterator for all turns: a new iterator of a Set is slow after many deletions.
    let turns = this.queue.values();
    while (this.hasWork) {
      const step = this.walk?.next();
      if (step?.done) this.adopt(step.value, nowSec);
      const file = turns.next().value;
      if (file) this.poll(file, nowSec);
      else turns = this.queue.values();
      if (!this.hasWork) this.findMoreWork(nowSec);
      if (!this.hasWork) this.stage = 'following';
      if (isOutOfTime()) return;
    }
  }

  /** Where new data is likeliest: the root, and the folders of the logs that changed last. */
  likelyFolders(count: number): string[] {
    if (this.likely) return this.likely;
    const logs = this.files.filter((file) => file.format).sort((a, b) => b.changedSec - a.changedSec);
    const folders = new Set(logs.slice(0, count).map((file) => posix.dirname(file.found.path)));
    if (this.rootExists && !this.rootIsFile) folders.add(this.root);
    this.likely = [...folders].sort();
    return this.likely;
  }

  private poll(file: FollowedFile, nowSec: number): void {
    const { format, changedSec } = file;
    this.queue.delete(file);
    file.poll(nowSec);
    this.schedule.put(file);
    if (file.problem) this.unreadable.add(file);
    else this.unreadable.delete(file);
    if (file.format !== format || file.changedSec !== changedSec) this.likely = undefined;
    this.todo.pickBest ||= (format?.rankAlternatives ?? file.format?.rankAlternatives) !== undefined;
    this.todo.takeMore ||= file.format !== format;
    if (file.hasBacklog) this.queue.add(file);
    if (file.isGone) this.hurryWalk();
    if (file.hasBacklog && file.restMs > 0 && this.isOnlyWaiting) sleep(file.restMs);
  }

  private findMoreWork(nowSec: number): void {
    const { pickBest, takeMore } = this.todo;
    this.todo.pickBest = this.todo.takeMore = false;
    if (pickBest) for (const best of this.alternatives.pickBest(this.followed.values())) this.queue.add(best);
    const logPaths = (): string[] => this.files.flatMap(({ format, path }) => (format ? path : []));
    if (takeMore && this.walker.takeMore(logPaths)) this.walk = this.walker.walk(nowSec * 1000, 'new');
  }

  /** Whether all that is left to do is to wait for writers to finish. */
  private get isOnlyWaiting(): boolean {
    for (const file of this.queue) if (file.restMs === 0) return false;
    return this.walk === undefined;
  }

  private hurryWalk(): void {
    this.walkDueSec = Math.min(this.walkDueSec, this.walkedSec + walkIntervalSec(this.walked) / 10);
  }

  private adopt(walked: WalkResult, nowSec: number): void {
    const before = this.walked;
    this.walk = undefined;
    this.walked = walked;
    this.walkedSec = nowSec;
    this.walkDueSec = nowSec + walkIntervalSec(walked);
    this.todo.takeMore ||= walked.hasListed;
    const isSame =
      walked.files.length === before?.files.length && walked.files.every((file, at) => file === before.files[at]);
    if (isSame && walked.rootExists === before.rootExists) return;

    this.likely = undefined;
    this.todo.pickBest = true;
    const present = new Set(walked.files.map(({ path }) => path));
    for (const [path, file] of this.followed) {
      if (present.has(path)) continue;
      file.drop();
      this.followed.delete(path);
      this.queue.delete(file);
      this.schedule.remove(file);
      this.unreadable.delete(file);
    }
    // Newest first, since that is the job the screen will show.
    const added = walked.files.filter(({ path }) => !this.followed.has(path));
    for (const found of added.sort((a, b) => b.modifiedSec - a.modifiedSec)) {
      const file = new FollowedFile(found, this.options.catalogue, this.options.store);
      this.followed.set(found.path, file);
      this.queue.add(file);
    }
  }
}
