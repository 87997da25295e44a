import type { Phase } from '../model/phase.ts';
import type { FileLog } from './file-log.ts';
import { Series } from './series.ts';
import { byPath, holdsSeries, Source, type TrainingLossTest } from './source.ts';
import { SpanGroup } from './span-group.ts';

/** The files of one folder, and the series and spans they add up to. */
export class Run {
  /** Changes with any of its files. */
  revision = 0;
  private readonly logs = new Set<FileLog>();
  private readonly spanRoot = new SpanGroup();
  private readonly sources = new Map<string, Source>();
  /** Made when they are first asked for. A series stays the same object for as long as its tag lasts. */
  private known?: { series: Series[]; isCurrent: boolean };
  private listed?: { files: FileLog[]; filesWithData: FileLog[] };
  private spansRevision = -1;

  constructor(
    /** Absolute. For a run inside a database it is not on disk: use `diskFolder` for that. */
    readonly folder: string,
    readonly diskFolder: string,
    private readonly folderName: string,
    private readonly isTrainingLoss: TrainingLossTest,
  ) {}

  get name(): string {
    return this.files.find((file) => file.knownFacts.runName)?.knownFacts.runName ?? this.folderName;
  }

  /** Sorted by path, so that nothing depends on the order they were found in. */
  get files(): readonly FileLog[] {
    return this.listing.files;
  }

  get filesWithData(): readonly FileLog[] {
    return this.listing.filesWithData;
  }

  get series(): readonly Series[] {
    if (this.known?.isCurrent) return this.known.series;
    const before = new Map(this.known?.series.map((series) => [`${series.source}\0${series.tag}`, series]));
    const series: Series[] = [];
    for (const source of this.sourcesInOrder)
      for (const tag of source.tags)
        series.push((before.size > 0 && before.get(`${source.name}\0${tag}`)) || new Series(source, tag));
    this.known = { series, isCurrent: true };
    return series;
  }

  /** The tags of `series`, without creating the series. */
  get tags(): readonly string[] {
    const sources = this.sourcesInOrder;
    return sources.length === 1 ? sources[0]!.tags : sources.flatMap((source) => source.tags);
  }

  /**
   * Runs `look`, then frees the series of the runs that had none before. Those of a whole sweep would take a gigabyte.
   */
  static briefly<Result>(runs: readonly Run[], look: () => Result): Result {
    const unasked = runs.filter((run) => !run.known);
    const result = look();
    for (const run of unasked) run.known = undefined;
    return result;
  }

  get spans(): SpanGroup {
    if (this.spansRevision !== this.revision) this.spanRoot.update(spanRoots(this.files));
    this.spansRevision = this.revision;
    return this.spanRoot;
  }

  /** Ludwig spreads one phase over several files. Our recorders write a file per attempt, and the newest counts. */
  get phases(): Phase[] {
    const weakestFirst = this.files
      .filter((file) => file.phases.size > 0)
      .flatMap((file) => [...file.phases])
      .sort(
        ([, a], [, b]) =>
          Number(b.isFallback ?? false) - Number(a.isFallback ?? false) || (a.recordedSec ?? 0) - (b.recordedSec ?? 0),
      );
    const merged = new Map<string, Phase>();
    for (const [key, { recordedSec, isFallback, ...phase }] of weakestFirst)
      merged.set(key, { ...merged.get(key), ...phase });
    return [...merged.values()];
  }

  get hasData(): boolean {
    for (const log of this.logs) if (log.hasData) return true;
    return false;
  }

  get isEmpty(): boolean {
    return this.logs.size === 0;
  }

  /** Adds a file, or notes that it has changed. */
  put(log: FileLog, hasNewShape: boolean): void {
    const isReshaped = hasNewShape || !this.logs.has(log);
    const { source } = log.origin;
    if (!this.sources.has(source)) this.sources.set(source, new Source(source, this.isTrainingLoss));
    this.sources.get(source)!.put(log, isReshaped);
    this.logs.add(log);
    this.revision++;
    if (isReshaped) this.reshape();
  }

  remove(log: FileLog): void {
    this.sources.get(log.origin.source)?.remove(log);
    this.logs.delete(log);
    this.revision++;
    this.reshape();
  }

  private reshape(): void {
    this.listed = undefined;
    if (this.known) this.known.isCurrent = false;
  }

  private get listing(): NonNullable<Run['listed']> {
    if (this.listed) return this.listed;
    const files = [...this.logs].sort(byPath);
    this.listed = { files, filesWithData: files.filter((file) => file.hasData) };
    return this.listed;
  }

  private get sourcesInOrder(): Source[] {
    const names = new Set(this.files.filter(holdsSeries).map(({ origin }) => origin.source));
    return [...names].map((name) => this.sources.get(name)!);
  }
}

/** The roots of the files' span trees, oldest first. */
export function spanRoots(files: readonly FileLog[]): SpanGroup['nodes'] {
  return files
    .filter((file) => file.spanTree.events > 0)
    .sort((a, b) => a.firstSec - b.firstSec || 0)
    .map((file) => file.spanTree.root);
}
