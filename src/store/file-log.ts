// What one file holds of one run. Reading a file again means making a new one, so nothing ever has to be undone.
import type { FormatTraits } from '../model/format-traits.ts';
import type { OnDisk } from '../model/log-store.ts';
import type { PhasePart } from '../model/phase.ts';
import type { Problem } from '../model/problem.ts';
import type { LogFacts, SettingValue } from '../model/sink.ts';
import { Arrivals } from './arrivals.ts';
import { Columns } from './columns.ts';
import type { ProblemList } from './problem-list.ts';
import { SpanTree } from './span-tree.ts';
import { StepArrivals } from './step-arrivals.ts';
import type { Track } from './track.ts';

const FEWEST_PACKED = 16;

export interface FileOrigin {
  /** Absolute. */
  path: string;
  /** As it is named to the user. */
  name: string;
  format: string;
  traits: FormatTraits;
  /** The folder of its run. For a run inside a database this is `<path>#<id>`, which is not on disk. */
  folder: string;
  /** The same, or the database's folder. */
  diskFolder: string;
  source: string;
}

export class FileLog {
  readonly tracks = new Map<string, Track>();
  readonly spanTree = new SpanTree(
    (what) => this.problemList.limitReached(what),
    () => this.onMoreSpans(this),
  );
  readonly purges: { fromStep: number; wallSec: number }[] = [];
  readonly knownSettings = new Map<string, SettingValue>();
  readonly knownFacts: LogFacts = {};
  readonly phases = new Map<string, PhasePart>();
  /** How many series were taken back. */
  withdrawals = 0;
  arrivals = new Arrivals();
  /** Only for a file without times that has grown while we watched. */
  stepArrivals?: StepArrivals;
  /** The oldest and newest time in the file, as of the last `settle`; infinite when it holds none. */
  firstSec = Infinity;
  lastSec = -Infinity;
  /** The lowest that any series begins with, as of the last `settle`. */
  firstStep = Infinity;
  /** The file as of its last read. Unlike `arrivals`, this moves with any line, data or not. */
  onDisk: OnDisk = { modifiedSec: -Infinity, sizeBytes: 0, blockBytes: 0 };
  private withdrawalsAtArrival = 0;
  private dataCount = 0;
  private shape = '';

  /** The runs inside one file share its `problemList`. */
  constructor(
    readonly origin: FileOrigin,
    private readonly problemList: ProblemList,
    private readonly onMoreSpans: (log: FileLog) => void = () => {},
  ) {}

  get hasData(): boolean {
    return this.dataCount > 0;
  }

  get holdsOnlyFailure(): boolean {
    return !this.hasData && this.knownFacts.outcome?.state === 'failed';
  }

  /**
   * When the recorder last wrote a stack or an open phase's figures. That changes the file's time, but is not progress.
   */
  get lastUpkeepSec(): number {
    let sec = this.knownFacts.stack?.recordedSec ?? -Infinity;
    for (const { isOpen, recordedSec = sec } of this.phases.values()) if (isOpen) sec = Math.max(sec, recordedSec);
    return sec;
  }

  get problems(): Problem[] {
    return this.problemList.all;
  }

  get note(): Problem | undefined {
    return this.problemList.note;
  }

  /** For a file that is read again: keeps its arrivals, so that the data it already held does not count as new. */
  continueFrom(earlier: FileLog): void {
    this.arrivals = earlier.arrivals;
    this.dataCount = earlier.dataCount;
  }

  /** For data that came while we watched. */
  noteArrival(nowSec: number): void {
    this.arrivals.arrived(nowSec, this.lastSec);
    if (Number.isFinite(this.lastSec) || this.tracks.size === 0) return;
    // A reader that takes series back may count other steps from then on.
    if (!this.stepArrivals || this.withdrawals !== this.withdrawalsAtArrival) this.stepArrivals = new StepArrivals();
    this.withdrawalsAtArrival = this.withdrawals;
    const { columns } = [...this.tracks.values()].reduce((a, b) => (b.columns.length > a.columns.length ? b : a));
    const { length: pointCount } = columns;
    if (pointCount === 0) return;
    const step = columns.stepAt(pointCount - 1);
    this.stepArrivals.add({ nowSec, step, pointCount, sizeBytes: this.onDisk.sizeBytes });
  }

  /** Call after a read. Says whether it brought data, and whether it brought something that can regroup jobs. */
  settle(): { hasNewData: boolean; hasNewShape: boolean } {
    const { spanTree } = this;
    let count = spanTree.events + this.phases.size + (this.knownFacts.step ?? 0);
    this.widenTimes(spanTree.firstSec, spanTree.lastSec);
    const monitorPrefix = this.origin.traits.monitor?.tagPrefix;
    let [seriesCount, firstStep] = [0, Infinity];
    if (this.shape === '' && this.tracks.size >= FEWEST_PACKED)
      Columns.pack([...this.tracks.values()].map(({ columns }) => columns));
    for (const [tag, { columns }] of this.tracks) {
      // Of a system monitor's series only the first point counts, which shows when the job began.
      const length = monitorPrefix && tag.startsWith(monitorPrefix) ? Math.min(1, columns.length) : columns.length;
      if (length === 0) continue;
      this.widenTimes(columns.wallAt(0), columns.wallAt(length - 1));
      seriesCount++;
      firstStep = Math.min(firstStep, columns.stepAt(0));
      count += length;
    }
    this.firstStep = firstStep;
    const { rank, host, pid, runId, isDeleted, lossTag, guessedSteps, stepTag } = this.knownFacts;
    const counts = [
      seriesCount,
      this.withdrawals,
      Math.min(1, this.purges.length),
      Math.min(1, spanTree.events),
      this.knownSettings.size,
    ];
    const holds = count > 0 ? 'data' : this.knownFacts.outcome?.state;
    const shape = [holds, ...counts, rank, host, pid, runId, isDeleted, lossTag, guessedSteps, stepTag].join();
    const news = { hasNewData: count !== this.dataCount, hasNewShape: shape !== this.shape };
    this.dataCount = count;
    this.shape = shape;
    return news;
  }

  private widenTimes(firstSec: number, lastSec: number): void {
    if (firstSec < this.firstSec) this.firstSec = firstSec;
    if (lastSec > this.lastSec && Number.isFinite(lastSec)) this.lastSec = lastSec;
  }
}
