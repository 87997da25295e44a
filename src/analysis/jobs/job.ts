import { posix } from 'node:path';
import { rankInPath } from '../../conventions/folders.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Run } from '../../store/run.ts';
import { largest } from '../numbers/robust.ts';
import { type TimeSpan, timeSpanOf } from './time-span.ts';
import { fileTimeSec, knownWriteSec } from './write-order.ts';

/** Jobs whose files have about the same time, as after a copy, so that file times cannot order them. */
interface Peers {
  jobs: readonly Job[];
  fileSec: number;
  datedFiles: readonly FileLog[];
}

/** The runs of one training. */
export class Job {
  /** Folders with no data that are in it or above it, outermost first. */
  readonly contextRuns: Run[] = [];
  peers?: Peers;
  private joined?: { parts: (readonly FileLog[])[]; files: FileLog[] };
  private ranked?: { files: readonly FileLog[]; ranks: number[] };

  /** `home` is the folder that its parts share. */
  constructor(
    readonly home: string,
    readonly runs: Run[],
  ) {}

  /** The files that hold data or, if none does, those that say that the job failed. */
  get files(): readonly FileLog[] {
    const { runs } = this;
    const withData = runs.length === 1 ? runs[0]!.filesWithData : this.joinedFiles;
    return withData.length > 0 ? withData : runs.flatMap((run) => run.files.filter((file) => file.holdsOnlyFailure));
  }

  /** Includes the files that hold only settings or an error. */
  get allFiles(): FileLog[] {
    const all: FileLog[] = [];
    for (const runs of [this.contextRuns, this.runs])
      for (const run of runs) for (const file of run.files) all.push(file);
    return all;
  }

  /** Identifies the job for as long as its first run exists, even when jobs are regrouped. */
  get key(): string {
    return this.runs[0]!.folder;
  }

  get formats(): Set<string> {
    return new Set(this.files.map((file) => file.origin.format));
  }

  /** Changes with any of its files. */
  get revision(): number {
    return [...this.contextRuns, ...this.runs].reduce((sum, run) => sum + run.revision, 0);
  }

  /** When data last came, by this host's clock. */
  get lastDataSec(): number {
    return largest(this.files.map((file) => file.arrivals.lastSec));
  }

  /** When it was last active, for ordering jobs. Without dates in its logs, it ties with the newest of its peers. */
  get recency(): number {
    const { files, peers } = this;
    return knownWriteSec(files) ?? knownWriteSec(peers?.datedFiles ?? []) ?? peers?.fileSec ?? fileTimeSec(files);
  }

  get timeSpan(): TimeSpan {
    return timeSpanOf(this.files);
  }

  /** The deepest folder that holds all its runs. */
  get folder(): string {
    return this.runs.map((run) => run.folder).reduce(sharedFolder);
  }

  /** Like `folder`, but one that exists even if the job is inside a database. */
  get diskFolder(): string {
    return this.runs.map((run) => run.diskFolder).reduce(sharedFolder);
  }

  get ranks(): readonly number[] {
    const { files } = this;
    if (this.ranked?.files !== files)
      this.ranked = { files, ranks: [...new Set(files.flatMap((file) => rankOf(file) ?? []))].sort((a, b) => a - b) };
    return this.ranked.ranks;
  }

  /** The same array until a run's files change shape, since each of thousands of ranks may have a folder. */
  private get joinedFiles(): FileLog[] {
    const { runs, joined } = this;
    if (joined?.parts.length === runs.length && runs.every((run, at) => run.filesWithData === joined.parts[at]))
      return joined.files;
    const parts = runs.map((run) => run.filesWithData);
    this.joined = { parts, files: parts.flat() };
    return this.joined.files;
  }

  absorb(other: Job): void {
    for (const run of other.runs) this.runs.push(run);
    for (const run of other.contextRuns) if (!this.contextRuns.includes(run)) this.contextRuns.push(run);
  }
}

export function rankOf(file: FileLog): number | undefined {
  return file.knownFacts.rank ?? rankInPath(file.origin.name);
}

function sharedFolder(a: string, b: string): string {
  return `${b}/`.startsWith(posix.join(a, '/')) ? a : sharedFolder(posix.dirname(a), b);
}

export const nodeOf = (file: FileLog | undefined): string | undefined => file?.knownFacts.node ?? file?.knownFacts.host;
