// The log directories as one live store of runs and jobs.

import { posix, resolve } from 'node:path';
import { groupJobs } from '../analysis/jobs/grouping.ts';
import type { Job } from '../analysis/jobs/job.ts';
import { isTrainingLoss } from '../conventions/tags.ts';
import { type CatalogueOptions, catalogue } from '../formats/catalogue.ts';
import { compilePattern } from '../formats/console/pattern.ts';
import { type Catalogue, type Placement, placeOf, type SequentialFormat } from '../model/format.ts';
import type { LogStore } from '../model/log-store.ts';
import type { Problem } from '../model/problem.ts';
import type { RunningJob } from '../model/running-job.ts';
import { globMatcher } from '../report/selection.ts';
import { Store } from '../store/store.ts';
import { END_BYTES, lastLinesIn, lastLinesOf } from '../tail/last-lines.ts';
import { followPipe } from '../tail/piped-log.ts';
import { Tail } from '../tail/tail.ts';
import { PaneLog } from './finding/pane-log.ts';
import { joinWrittenSince } from './finding/whole-job.ts';
import { isInside, outermost } from './paths.ts';
import { sortedBy } from './sorted-by.ts';

export interface LogOptions extends CatalogueOptions {
  logdirs: string[];
  /** Whether a console log arrives on standard input too. */
  readsStdin?: boolean;
  listsPassedOver?: boolean;
  /** The identity of the file that this command prints to, which is no log. */
  ownOutput?: string;
  /** A process whose job's logs are read too. */
  pid?: number;
  /** Globs. Only these tags' series are kept whole, so no job can be judged. */
  tags?: string[];
  /** Globs. Logs in the folders of other runs are left unread, so jobs cannot be told from these logs. */
  onlyRuns?: string[];
}

export class Logs {
  readonly store: Store;
  /** One for each log directory, and then one for each file added by `follow`. */
  readonly tails: Tail[];
  readonly logdirs: string[];
  readonly readsStdin: boolean;
  /** Whether a pipe is still open. */
  isPiped = false;
  hasPlanned = false;
  /** The job whose logs were found from its processes, as it was last seen. */
  runningJob?: RunningJob & { hasEnded?: boolean };
  readonly pid?: number;
  private readonly given: string[];
  private readonly listsPassedOver?: boolean;
  private readonly ownOutput?: string;
  private readonly isWanted: (runName: string) => boolean;
  private pane?: PaneLog;
  private readonly catalogue: Catalogue;
  private readonly patterns: { text: string; source: string }[];
  private pipeEnd: Buffer = Buffer.alloc(0);
  private grouped?: { jobs: Job[]; shapeRevision: number };

  /** `isForeign` marks what lies in the directories but is the other side of a comparison. */
  constructor(
    { logdirs, readsStdin = false, listsPassedOver, ownOutput, patterns, pid, tags, onlyRuns }: LogOptions,
    isForeign?: (path: string, isFolder: boolean) => boolean,
  ) {
    this.store = new Store({ nameOf: (folder) => this.nameOf(folder), isTrainingLoss, wantsTag: globMatcher(tags) });
    this.readsStdin = readsStdin;
    this.pid = pid;
    this.ownOutput = ownOutput;
    this.given = logdirs;
    this.listsPassedOver = listsPassedOver;
    this.patterns = (patterns ?? []).map((text) => ({ text, source: compilePattern(text).source }));
    this.logdirs = outermost(logdirs);
    const { formats, passOver } = catalogue({ patterns });
    this.isWanted = globMatcher(onlyRuns);
    this.catalogue = {
      formats,
      leavesOut:
        onlyRuns &&
        ((path, format) => !format.traits.namesRuns && !this.isWanted(this.nameOf(placeOf(path, format).folder))),
      passOver: (path, isFolder, isBeside) =>
        passOver(path, isFolder, isBeside) ??
        (isForeign?.(path, isFolder) ? 'the job that is compared with' : undefined),
    };
    this.tails = this.logdirs.map((root) => this.tailOf(root));
  }

  get hasWork(): boolean {
    return this.tails.some((tail) => tail.hasWork);
  }

  get jobs(): Job[] {
    const { shapeRevision } = this.store;
    if (this.grouped?.shapeRevision !== shapeRevision) {
      const { allRuns } = this.store;
      const jobs = groupJobs(allRuns);
      const { runningJob } = this;
      this.grouped = { jobs: runningJob ? joinWrittenSince(jobs, runningJob.startSec, allRuns) : jobs, shapeRevision };
    }
    return this.grouped.jobs;
  }

  /** With `onlyRuns`: whether some run is wanted, and no file was left out of one that a log gave another name. */
  get holdsWantedRuns(): boolean {
    const wanted = this.store.allRuns.filter(({ name }) => this.isWanted(name));
    const folders = new Set(wanted.map(({ folder }) => folder));
    const leftOut = this.tails.flatMap((tail) => tail.files).filter((file) => file.isLeftOut);
    return (
      wanted.some((run) => run.hasData) &&
      !leftOut.some(({ path, format }) => folders.has(placeOf(path, format!).folder))
    );
  }

  get problems(): Problem[] {
    const all = [...this.tails.flatMap((tail) => tail.problems), ...this.store.files.flatMap((file) => file.problems)];
    return sortedBy(all, ({ file }) => file);
  }

  /** One for each `--pattern` that no line has matched. They are no damage to a file, so they are not among `problems`. */
  get unmatchedPatterns(): Problem[] {
    const isMatched = (source: string): boolean =>
      this.store.files.some(({ knownFacts }) => knownFacts.lineUses?.some(({ pattern }) => pattern === source));
    return this.patterns
      .filter(({ source }) => !isMatched(source))
      .map(({ text }) => ({ file: '--pattern', message: `no line of any log matches '${text}'` }));
  }

  plan(nowSec: number): void {
    this.hasPlanned = true;
    for (const tail of this.tails) tail.plan(nowSec);
    if (!this.runningJob?.hasEnded) this.pane?.poll(nowSec);
  }

  work(nowSec: number, isOutOfTime: () => boolean): void {
    for (const tail of this.tails) tail.work(nowSec, isOutOfTime);
  }

  /** Reads a console log until it ends, as if it lay in the first log directory. */
  async readPipe(stream: AsyncIterable<Buffer>, afterPiece: () => void): Promise<void> {
    const file = { path: posix.join(this.tails[0]?.root ?? '/', '(stdin)'), name: '(stdin)' };
    this.isPiped = true;
    await followPipe(this.keepingEnd(stream, afterPiece), file, this.consoleFormat, this.store);
    this.isPiped = false;
  }

  /** Of a console log. */
  lastLines(path: string): string[] {
    const followed = this.tails.map((tail) => tail.fileAt(path)).find(Boolean);
    return followed ? lastLinesOf(followed.found.systemPath) : lastLinesIn(this.pane?.end ?? this.pipeEnd);
  }

  /** Follows a console log that may lie anywhere, as if it lay in the first log directory or beside the first such log. */
  follow(path: string): void {
    if (this.tails.some(({ root }) => isInside(path, root))) return;
    const [first] = this.tails;
    const folder =
      first && this.logdirs.length > 0 && !first.rootIsFile ? first.root : posix.dirname(first?.root ?? path);
    const place = (): Placement => ({ folder, source: posix.basename(path) });
    const store: LogStore = {
      begin: (file, format) => this.store.begin(file, { ...format, place }),
      remove: (file) => this.store.remove(file),
    };
    this.tails.push(new Tail({ catalogue: this.catalogue, store, root: path, rootName: path }));
  }

  /** Follows the logs that were found for a job, besides those given, in place of any that were found before. */
  followJob(job: RunningJob): void {
    this.runningJob = job;
    const wanted = outermost([...this.given, ...job.logs]);
    const tails = new Map(this.logdirs.map((logdir, at) => [logdir, this.tails[at]!]));
    for (const [logdir, tail] of tails) if (!wanted.includes(logdir)) for (const file of tail.files) file.drop();
    this.logdirs.splice(0, tails.size, ...wanted);
    this.tails.splice(0, tails.size, ...wanted.map((root) => tails.get(root) ?? this.tailOf(root)));
    if (!job.pane || job.pane.terminal === this.pane?.pane.terminal) return;
    const name = `tmux pane ${job.pane.id}`;
    this.pane = new PaneLog(job.pane, { path: posix.join(job.cwd ?? '/', name), name }, this.consoleFormat, this.store);
  }

  /** Its pane is read one last time. What comes there later is another program's. */
  endJob(): void {
    if (!this.runningJob || this.runningJob.hasEnded) return;
    this.pane?.poll(Date.now() / 1000, true);
    this.runningJob = { ...this.runningJob, hasEnded: true };
  }

  /** Relative to the log directory, which is named too when there are several. */
  nameOf(folder: string): string {
    const at = this.logdirs.findIndex((_, each) => isInside(folder, this.tails[each]!.root));
    if (at < 0) return this.logdirs.length > 1 ? posix.relative(resolve('.'), folder) || '.' : '.';
    return posix.join(this.logdirs.length > 1 ? this.logdirs[at]! : '.', posix.relative(this.tails[at]!.root, folder));
  }

  jobWithKey(key: string | undefined): Job | undefined {
    return key === undefined ? undefined : this.jobs.find(({ runs }) => runs.some(({ folder }) => folder === key));
  }

  jobName(job: Job): string {
    return job.runs.length === 1 ? job.runs[0]!.name : this.nameOf(job.folder);
  }

  private get consoleFormat(): SequentialFormat {
    return this.catalogue.formats.find(({ traits }) => traits.isConsole) as SequentialFormat;
  }

  private tailOf(root: string): Tail {
    const { catalogue, store, listsPassedOver, ownOutput } = this;
    return new Tail({
      catalogue,
      store,
      listsPassedOver,
      ownOutput,
      root,
      rootName: this.logdirs.length > 1 ? root : '.',
    });
  }

  private async *keepingEnd(stream: AsyncIterable<Buffer>, afterPiece: () => void): AsyncGenerator<Buffer> {
    for await (const piece of stream) {
      this.pipeEnd = Buffer.concat([this.pipeEnd, piece]).subarray(-END_BYTES);
      yield piece;
      afterPiece();
    }
  }
}
