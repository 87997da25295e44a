// Keeps one path's data equal to what a fresh read of it would give, through appends, rewrites and replacement.
import { type Catalogue, type Format, HEAD_BYTES } from '../model/format.ts';
import type { LogStore } from '../model/log-store.ts';
import type { Problem } from '../model/problem.ts';
import { ChangeDetector, SETTLE_SEC } from './change-detector.ts';
import { FileReading } from './file-reading.ts';
import type { FoundFile } from './found-file.ts';
import { type OpenFile, withFile } from './open-file.ts';
import { PagedReading } from './paged-reading.ts';
import { sniff } from './sniff.ts';
import { cannotBeRead, isGone, isSystemError } from './system-error.ts';

/** With fewer bytes than this, even a magic number may be the start of something else. */
const SURE_HEAD_BYTES = 256;
/** After a decoder throws, the file is left alone for this long, since each retry reads it from the start. */
const RETRY_AFTER_BUG_SEC = 60;
/** After this long without a change, a last line that has no newline is whole. */
const IDLE_SEC = 600;

export class FollowedFile {
  /** Undefined when it is no log, or not one yet. */
  format?: Format;
  /** Whether bytes are known to be waiting. */
  hasBacklog = true;
  polledSec = -Infinity;
  isGone = false;
  /** Only for a format with alternatives: it is left unread until it is picked as the best. */
  isPicked = false;
  problem?: Problem;
  private readonly changes: ChangeDetector;
  private reading?: FileReading | PagedReading;
  private sniffedBytes = 0;
  /** A `whole` file's new reading is not shown while it is unfinished, or ends in what may be a write in progress. */
  private isWithheld = false;
  private retrySec = -Infinity;

  constructor(
    readonly found: FoundFile,
    private readonly catalogue: Catalogue,
    private readonly store: LogStore,
  ) {
    this.changes = new ChangeDetector(found.modifiedSec);
  }

  get path(): string {
    return this.found.path;
  }

  get changedSec(): number {
    return this.changes.changedSec;
  }

  get modifiedSec(): number {
    const { seen } = this.changes;
    return seen ? Number(seen.modifiedNs / 1000n) / 1e6 : this.found.modifiedSec;
  }

  get sizeBytes(): number {
    return (this.changes.seen ?? this.found).sizeBytes;
  }

  /** How long to wait for its writer before the backlog is tried again. */
  get restMs(): number {
    return this.reading instanceof PagedReading ? this.reading.restMs : 0;
  }

  get unreadBytes(): number {
    return this.hasBacklog ? Math.max(0, this.sizeBytes - this.offset) : 0;
  }

  get isUnreadable(): boolean {
    return this.problem !== undefined || (this.reading?.target.endsInDamage() ?? false);
  }

  get isLeftOut(): boolean {
    return this.format !== undefined && this.catalogue.leavesOut?.(this.path, this.format) === true;
  }

  private get offset(): number {
    return this.reading instanceof FileReading ? this.reading.offset : 0;
  }

  /** Checks the file, and reads one piece of whatever is new. */
  poll(nowSec: number): void {
    this.polledSec = nowSec;
    if (nowSec < this.retrySec) return;
    try {
      this.isGone = !withFile(this.found.systemPath, (file) => {
        this.check(file, nowSec);
        return true;
      });
    } catch (error) {
      this.fail(error, nowSec);
    }
    if (this.isGone) this.drop();
    if (this.isGone || this.problem || this.changes.isSettling) this.hasBacklog = false;
  }

  drop(): void {
    this.store.remove(this.found);
    this.startOver();
    this.changes.forget();
    this.format = undefined;
  }

  unload(): void {
    this.store.remove(this.found);
    this.reading = undefined;
    this.isPicked = false;
  }

  private get hasTakenLastLine(): boolean {
    return this.reading instanceof FileReading && this.reading.hasTakenLastLine;
  }

  private isIdle(nowSec: number): boolean {
    return nowSec - this.changedSec >= IDLE_SEC;
  }

  private get wantsReading(): boolean {
    if (this.hasBacklog) return true;
    if (!this.format) return false;
    return this.format.mode === 'paged' || (!this.reading && !this.waitsToBePicked && !this.isLeftOut);
  }

  private get waitsToBePicked(): boolean {
    return !this.isPicked && this.format?.rankAlternatives !== undefined;
  }

  /** A fault in one file, even a bug of ours in its decoder, must not take the other files with it. */
  private fail(error: unknown, nowSec: number): void {
    if (!isSystemError(error)) this.retrySec = nowSec + RETRY_AFTER_BUG_SEC;
    this.drop();
    this.isGone = isSystemError(error) && isGone(error);
    const message = isSystemError(error) ? cannotBeRead(error) : `a bug of ours stopped the reading: ${error}`;
    this.problem = this.isGone ? undefined : { file: this.found.name, message };
  }

  private check(file: OpenFile, nowSec: number): void {
    const change = this.changes.detect(file, nowSec, () => this.explainsNoGrowth(file, nowSec));
    if (change === 'settling') return;
    if (change === 'replaced' || (change === 'continued' && (this.format?.mode === 'whole' || this.hasTakenLastLine)))
      this.startOver();
    const hasBecomeIdle = this.reading instanceof FileReading && this.reading.awaitsIdle && this.isIdle(nowSec);
    if (change !== 'none' || this.wantsReading || hasBecomeIdle) this.read(file, nowSec);
    else if (this.isWithheld && nowSec - this.changedSec >= SETTLE_SEC) this.publish(nowSec);
  }

  /** Whether a change without growth is normal here: a database is edited in place, and NFS fills in trailing zeros. */
  private explainsNoGrowth(file: OpenFile, nowSec: number): boolean {
    const { reading, offset } = this;
    if (!reading || reading.format.mode === 'whole') return true;
    if (file.sizeBytes < this.sizeBytes) return false;
    if (reading instanceof PagedReading) return true;
    if (offset >= file.sizeBytes || this.hasTakenLastLine) return false;
    this.read(file, nowSec);
    return this.reading !== reading || this.offset !== offset;
  }

  private read(file: OpenFile, nowSec: number): void {
    this.problem = undefined;
    const format = this.recognise(file);
    this.hasBacklog = false;
    if (!format) this.store.remove(this.found);
    if (!format || this.waitsToBePicked || this.isLeftOut) return;

    this.reading ??= this.begin(format);
    const advance = this.reading.advance(file, this.isIdle(nowSec));
    this.hasBacklog = advance === 'more' || advance === 'busy' || advance === 'rewritten';
    if (advance === 'rewritten') this.startOver();
    if (advance !== 'more' && advance !== 'caught-up') return;
    // With a write-ahead log, a database's own time and size rarely move.
    if (this.reading instanceof PagedReading && this.reading.isLive && advance === 'caught-up') {
      this.changes.changedSec = nowSec;
    }
    const mayBeMidWrite = this.isUnreadable && this.changes.hasSeenChange && this.changedSec === nowSec;
    this.isWithheld = format.mode === 'whole' && (advance === 'more' || mayBeMidWrite);
    if (!this.isWithheld) this.publish(nowSec);
  }

  private begin(format: Format): FileReading | PagedReading {
    const target = this.store.begin(this.found, format);
    return format.mode === 'paged'
      ? new PagedReading(format, target, this.found)
      : new FileReading(format, target, this.path);
  }

  private publish(nowSec: number): void {
    this.isWithheld = false;
    const { modifiedSec, sizeBytes, reading } = this;
    // A last line that is taken once the file is idle was written long ago, so it is not live data.
    const isLive = (reading instanceof PagedReading ? reading : this.changes).isLive && !this.hasTakenLastLine;
    reading?.target.publish({ modifiedSec, sizeBytes, blockBytes: this.found.blockBytes, nowSec, isLive });
  }

  /** A short file is recognised anew as it grows, so that its format does not depend on when we first looked. */
  private recognise(file: OpenFile): Format | undefined {
    const sureBytes = this.format?.sniffIsFinal ? SURE_HEAD_BYTES : HEAD_BYTES;
    if (this.reading && this.sniffedBytes >= sureBytes) return this.format;
    const { format, headBytes } = sniff(file, this.path, this.catalogue.formats);
    if (format !== this.format) this.reading = undefined;
    this.sniffedBytes = headBytes;
    this.format = format;
    return format;
  }

  /** What was read stays on show until the new reading replaces it. */
  private startOver(): void {
    this.reading = undefined;
    this.isWithheld = false;
  }
}
