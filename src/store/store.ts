import { posix } from 'node:path';
import type { Format } from '../model/format.ts';
import type { Library, LogFile, Reading, ReadTimes } from '../model/library.ts';
import { FileLog } from './file-log.ts';
import { Run, type TrainingLossTest } from './run.ts';

export interface StoreOptions {
  /** The name of a run, given its absolute folder. */
  nameOf(folder: string): string;
  isTrainingLoss: TrainingLossTest;
}

/** Every run found, and the files each is made of. */
export class Store implements Library {
  /** Changes with any file. */
  revision = 0;
  /** Changes when a file comes or goes, gets its first data, or gains a tag. */
  shapeRevision = 0;
  private readonly runsByFolder = new Map<string, Run>();
  private readonly published = new Map<string, { log: FileLog; run: Run }>();

  constructor(private readonly options: StoreOptions) {}

  /** Those with something to show, in the order of their folders. */
  get runs(): Run[] {
    const runs = [...this.runsByFolder.values()].filter((run) => run.hasData);
    return runs.sort((a, b) => (a.folder < b.folder ? -1 : 1));
  }

  get files(): FileLog[] {
    return [...this.published.values()].map(({ log }) => log);
  }

  begin(file: LogFile, format: Format): Reading {
    const byDefault = { folder: posix.dirname(file.path), source: posix.basename(file.path) };
    const { folder, source } = format.place?.(file.path) ?? byDefault;
    const log = new FileLog({ ...file, format: format.name, source });
    let shape = '';
    return {
      sink: log,
      problemCount: () => log.problemCount,
      forgetLeftover: () => log.forgetLeftover(),
      publish: (times) => {
        this.publish(log, folder, times);
        const shapeNow = `${log.hasData} ${log.tracks.size} ${log.spanTree.paths} ${log.knownFacts.rank}`;
        if (shapeNow !== shape) this.shapeRevision++;
        shape = shapeNow;
      },
    };
  }

  remove({ path }: LogFile): void {
    const entry = this.published.get(path);
    if (!entry) return;
    this.published.delete(path);
    entry.run.remove(entry.log);
    if (entry.run.isEmpty) this.runsByFolder.delete(entry.run.folder);
    this.revision++;
    this.shapeRevision++;
  }

  private publish(log: FileLog, folder: string, { modifiedSec, nowSec, isLive }: ReadTimes): void {
    const { nameOf, isTrainingLoss } = this.options;
    const earlier = this.published.get(log.origin.path);
    const run = this.runsByFolder.get(folder) ?? new Run(folder, nameOf(folder), isTrainingLoss);
    this.runsByFolder.set(folder, run);
    run.put(log);
    if (earlier && earlier.log !== log) {
      log.arrivals = earlier.log.arrivals;
      this.remove(log.origin);
    }
    this.published.set(log.origin.path, { log, run });
    if (log.settle()) {
      if (isLive) log.arrivals.arrived(nowSec, log.lastSec);
      else log.arrivals.found(Math.min(modifiedSec, nowSec), log.lastSec);
    }
    this.revision++;
  }
}
