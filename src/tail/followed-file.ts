// Keeps one path's data equal to what a fresh read of it would give, through appends, rewrites and replacement.
import { type Format, HEAD_BYTES } from '../model/format.ts';
import type { Library } from '../model/library.ts';
import type { Problem } from '../model/problem.ts';
import { FileReading } from './file-reading.ts';
import { type FileState, isSameState, type OpenFile, withFile } from './open-file.ts';
import { PagedReading } from './paged-reading.ts';
import { sniff } from './sniff.ts';
import { causeOf, isGone, isSystemError } from './system-error.ts';
import type { FoundFile } from './walker.ts';

/** With fewer bytes than this, even a magic number may be the start of something else. */
const SURE_HEAD_BYTES = 256;
/** How long a file must stay in a state that a write in progress also passes through, before it is believed. */
const DOUBT_SEC = 0.5;
/** The same bytes would only fail again, at the cost of a whole read. */
const RETRY_AFTER_BUG_SEC = 60;

export class FollowedFile {
  /** Undefined when it is no log, or not one yet. */
  format?: Format;
  /** Whether bytes are known to be waiting. */
  hasBacklog = true;
  polledSec = -Infinity;
  changedSec: number;
  isGone = false;
  /** Only for a format with rivals: it is left unread until it is elected. */
  isOnStandby = true;
  problem?: Problem;
  private seen?: FileState;
  private reading?: FileReading | PagedReading;
  private sniffedBytes = 0;
  private isLive = false;
  private doubt?: { sinceSec: number; state: FileState };
  private isWithheld = false;
  private retrySec = -Infinity;

  constructor(
    readonly found: FoundFile,
    private readonly formats: readonly Format[],
    private readonly library: Library,
  ) {
    this.changedSec = found.modifiedSec;
  }

  get path(): string {
    return this.found.path;
  }

  get modifiedSec(): number {
    return this.seen ? Number(this.seen.modifiedNs / 1000n) / 1e6 : this.found.modifiedSec;
  }

  get sizeBytes(): number {
    return this.seen?.sizeBytes ?? this.found.sizeBytes;
  }

  get unreadBytes(): number {
    return this.hasBacklog ? Math.max(0, this.sizeBytes - this.offset) : 0;
  }

  get isUnreadable(): boolean {
    return this.problem !== undefined || (this.reading?.target.endsInDamage() ?? false);
  }

  private get offset(): number {
    return this.reading instanceof FileReading ? this.reading.offset : 0;
  }

  /** Looks at the file, and reads one piece of whatever is new. */
  poll(nowSec: number): void {
    this.polledSec = nowSec;
    if (nowSec < this.retrySec) return;
    try {
      this.isGone = !withFile(this.found.systemPath, (file) => {
        const hasChanged = this.noteChange(file, nowSec);
        if (!this.doubt && (hasChanged || this.wantsReading)) this.read(file, nowSec);
        else if (this.isWithheld && nowSec - this.changedSec >= DOUBT_SEC) this.publish(nowSec);
        return true;
      });
    } catch (error) {
      this.fail(error, nowSec);
    }
    if (this.isGone) this.drop();
    if (this.isGone || this.problem || this.doubt) this.hasBacklog = false;
  }

  drop(): void {
    this.library.remove(this.found);
    this.startOver();
    this.seen = this.format = this.doubt = undefined;
  }

  standDown(): void {
    this.library.remove(this.found);
    this.reading = undefined;
    this.isOnStandby = true;
  }

  private get wantsReading(): boolean {
    if (this.hasBacklog) return true;
    if (!this.format) return false;
    return this.format.mode === 'paged' || (!this.reading && !this.waitsForElection);
  }

  private get waitsForElection(): boolean {
    return this.isOnStandby && this.format?.rankRivals !== undefined;
  }

  /** A fault in one file, even a bug of ours in its decoder, must not take the other files with it. */
  private fail(error: unknown, nowSec: number): void {
    if (!isSystemError(error)) this.retrySec = nowSec + RETRY_AFTER_BUG_SEC;
    this.drop();
    this.isGone = isSystemError(error) && isGone(error);
    const message = isSystemError(error)
      ? `cannot be read: ${causeOf(error)}`
      : `a bug of ours stopped the reading: ${error}`;
    this.problem = this.isGone ? undefined : { file: this.found.name, message };
  }

  /** Returns whether there may be something to read. */
  private noteChange(file: OpenFile, nowSec: number): boolean {
    const { seen } = this;
    const { identity, sizeBytes, modifiedNs } = file;
    const state = { identity, sizeBytes, modifiedNs };
    if (seen && isSameState(seen, state)) {
      this.doubt = undefined;
      return false;
    }
    if (seen) {
      if (!this.doubt || !isSameState(this.doubt.state, state)) this.changedSec = nowSec;
      const isReplaced = seen.identity !== identity;
      const isSuspect = !isReplaced && sizeBytes <= seen.sizeBytes && !this.explainsNoGrowth(file, nowSec);
      // An append moves the time just before the size, and a rewrite in place empties the file first.
      this.doubt = isSuspect ? { sinceSec: this.doubt?.sinceSec ?? nowSec, state } : undefined;
      if (this.doubt && nowSec - this.doubt.sinceSec < DOUBT_SEC) return false;
      this.isLive = sizeBytes > seen.sizeBytes || (this.isLive && !isSuspect) || this.format?.mode === 'paged';
      if (isReplaced || isSuspect || this.format?.mode === 'whole') this.startOver();
    }
    this.doubt = undefined;
    this.seen = state;
    return true;
  }

  /** A database changes in place, and so do zeros at the end of a log that are being filled in. */
  private explainsNoGrowth(file: OpenFile, nowSec: number): boolean {
    const { reading, offset } = this;
    if (file.sizeBytes === 0) return false;
    if (!reading || reading.format.mode === 'paged' || reading.format.mode === 'whole') return true;
    if (file.sizeBytes < this.sizeBytes || offset >= file.sizeBytes) return false;
    this.read(file, nowSec);
    return this.reading !== reading || this.offset !== offset;
  }

  private read(file: OpenFile, nowSec: number): void {
    this.problem = undefined;
    const format = this.recognise(file);
    this.hasBacklog = false;
    if (!format) this.library.remove(this.found);
    if (!format || this.waitsForElection) return;

    this.reading ??= this.begin(format);
    const advance = this.reading.advance(file);
    this.hasBacklog = advance === 'more' || advance === 'busy' || advance === 'rewritten';
    if (advance === 'rewritten') this.startOver();
    if (advance !== 'more' && advance !== 'caught-up') return;
    if (format.mode === 'paged') this.changedSec = Math.max(this.changedSec, this.modifiedSec);
    this.isWithheld =
      format.mode === 'whole' && (advance === 'more' || (this.isUnreadable && this.changedSec === nowSec));
    if (!this.isWithheld) this.publish(nowSec);
  }

  private begin(format: Format): FileReading | PagedReading {
    const target = this.library.begin(this.found, format);
    return format.mode === 'paged'
      ? new PagedReading(format, target, this.found)
      : new FileReading(format, target, this.path);
  }

  private publish(nowSec: number): void {
    this.isWithheld = false;
    const { modifiedSec, sizeBytes, isLive } = this;
    this.reading?.target.publish({ modifiedSec, sizeBytes, blockBytes: this.found.blockBytes, nowSec, isLive });
  }

  /** A short file is recognised anew as it grows, so that its format does not depend on when we first looked. */
  private recognise(file: OpenFile): Format | undefined {
    const sureBytes = this.format?.sniffIsFinal ? SURE_HEAD_BYTES : HEAD_BYTES;
    if (this.reading && this.sniffedBytes >= sureBytes) return this.format;
    const { format, headBytes } = sniff(file, this.path, this.formats);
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
