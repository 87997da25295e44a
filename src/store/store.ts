import { type Format, placeOf } from '../model/format.ts';
import type { FileTarget, LogFile, LogStore, ReadState } from '../model/log-store.ts';
import { isDate } from './arrivals.ts';
import { FileContents } from './file-contents.ts';
import type { FileLog, FileOrigin } from './file-log.ts';
import { FileSink } from './file-sink.ts';
import { Run } from './run.ts';
import type { TrainingLossTest } from './source.ts';

interface StoreOptions {
  /** The name of a run, given its absolute folder. */
  nameOf(folder: string): string;
  isTrainingLoss: TrainingLossTest;
  /** Of any other tag, only the first and last points are kept. */
  wantsTag?(tag: string): boolean;
}

/** Every run found, and the files each is made of. */
export class Store implements LogStore {
  /** Changes with any file. */
  revision = 0;
  /** Changes when a file comes or goes, gets its first data, or gains a tag. */
  shapeRevision = 0;
  /** The probes' files. They are in no run, so that a reading is never taken for a sign of life from the job. */
  readonly probeFiles = new Set<FileContents>();
  /** Told now and then, in the middle of a read, of a file whose spans have grown. */
  onMoreSpans?: (log: FileLog) => void;
  private readonly runsByFolder = new Map<string, Run>();
  private readonly published = new Map<string, FileContents>();
  private readonly runOfPart = new Map<FileLog, Run>();
  private readonly deletedMarks = new Set<FileLog>();

  constructor(private readonly options: StoreOptions) {}

  /** Those with something to show, in the order of their folders. */
  get runs(): Run[] {
    return this.allRuns.filter((run) => run.hasData);
  }

  /** Also the folders that hold only settings, or only a log with nothing in it. */
  get allRuns(): Run[] {
    const deleted = new Set([...this.deletedMarks].map((log) => this.runOfPart.get(log)));
    const runs = [...this.runsByFolder.values()].filter((run) => !deleted.has(run));
    return runs.sort((a, b) => (a.folder < b.folder ? -1 : 1));
  }

  /** Each file's own log. */
  get files(): FileLog[] {
    return [...this.published.values()].map(({ own }) => own);
  }

  /** A file's own log, and those of the runs inside it. */
  logsIn({ origin }: FileLog): FileLog[] {
    return this.published.get(origin.path)?.logs ?? [];
  }

  begin(file: LogFile, format: Format): FileTarget {
    const { folder, source } = placeOf(file.path, format);
    const contents = new FileContents(
      {
        path: file.path,
        name: file.name,
        format: format.name,
        traits: format.traits,
        folder,
        diskFolder: folder,
        source,
      },
      this.onMoreSpans,
    );
    return {
      sink: new FileSink(contents, this.options.wantsTag),
      problemCount: () => contents.problems.count,
      endsInDamage: () => contents.problems.endsInDamage,
      forgetLeftover: () => contents.problems.forgetLeftover(),
      publish: (state) => this.publish(contents, state),
    };
  }

  remove({ path }: LogFile): void {
    const contents = this.published.get(path);
    this.published.delete(path);
    if (contents) this.withdraw(contents);
  }

  private publish(file: FileContents, state: ReadState): void {
    const { nowSec, isLive, sizeBytes, blockBytes } = state;
    const modifiedSec = isLive ? nowSec : Math.min(state.modifiedSec, nowSec);
    const earlier = this.published.get(file.own.origin.path) ?? file;
    this.published.set(file.own.origin.path, file);
    if (earlier !== file) file.own.continueFrom(earlier.own);
    if (file.nodeLog) this.placeProbeFile(file, modifiedSec);
    for (const part of file.nodeLog ? [] : file.takeChanged()) {
      part.onDisk = { modifiedSec, sizeBytes, blockBytes };
      const { hasNewData, hasNewShape } = part.settle();
      // A database's time is that of its newest run, and a tracker's that of its system monitor.
      const isShared = part !== file.own || part.origin.traits.monitor !== undefined;
      const latestSec = part === file.own ? modifiedSec : nowSec;
      const partSec = isShared && isDate(part.lastSec) ? Math.min(part.lastSec, latestSec) : modifiedSec;
      const quietSec = part.lastSec > 0 ? Math.max(0, part.lastUpkeepSec - part.lastSec) : 0;
      if (hasNewData && isLive) part.noteArrival(nowSec);
      else if (hasNewData || part.holdsOnlyFailure) part.arrivals.found(partSec - quietSec, part.lastSec, nowSec);
      if (hasNewShape) this.shapeRevision++;
      this.place(part, hasNewShape);
    }
    // The earlier reading is removed last, so that a run whose only file is replaced stays the same object.
    if (earlier !== file) this.withdraw(earlier);
    this.revision++;
  }

  private placeProbeFile(file: FileContents, modifiedSec: number): void {
    file.nodeLog!.readSec = modifiedSec;
    this.unplace(file.own);
    this.probeFiles.add(file);
  }

  private place(part: FileLog, hasNewShape: boolean): void {
    const run = this.runAt(part.origin);
    if (this.runOfPart.get(part) !== run) this.unplace(part);
    this.runOfPart.set(part, run);
    run.put(part, hasNewShape);
    if (part.knownFacts.isDeleted) this.deletedMarks.add(part);
    else this.deletedMarks.delete(part);
  }

  private unplace(part: FileLog): void {
    const run = this.runOfPart.get(part);
    this.runOfPart.delete(part);
    this.deletedMarks.delete(part);
    run?.remove(part);
    if (run?.isEmpty) this.runsByFolder.delete(run.folder);
  }

  private withdraw(file: FileContents): void {
    for (const part of file.logs) this.unplace(part);
    this.revision++;
    if (!this.probeFiles.delete(file)) this.shapeRevision++;
  }

  private runAt({ folder, diskFolder }: FileOrigin): Run {
    const { nameOf, isTrainingLoss } = this.options;
    const run = this.runsByFolder.get(folder) ?? new Run(folder, diskFolder, nameOf(folder), isTrainingLoss);
    this.runsByFolder.set(folder, run);
    return run;
  }
}
