// Keeps one path's data equal to what a fresh read of it would give, through appends, rewrites and replacement.
import { type Format, HEAD_BYTES } from '../model/format.ts';
import type { Library } from '../model/library.ts';
import type { Problem } from '../model/problem.ts';
import { FileReading } from './file-reading.ts';
import { type FileState, type OpenFile, withFile } from './open-file.ts';
import { asSystemError, causeOf, isGone } from './system-error.ts';
import type { FoundFile } from './walker.ts';

/** With fewer bytes than this, even a magic number may be the start of something else. */
const SURE_HEAD_BYTES = 256;
/** How long a file must stay in a state that a write in progress also passes through, before it is believed. */
const DOUBT_SEC = 0.5;

const headBuffer = Buffer.allocUnsafeSlow(HEAD_BYTES);

export class FollowedFile {
  /** Whether bytes are known to be waiting. */
  hasBacklog = true;
  polledSec = -Infinity;
  changedSec: number;
  isGone = false;
  problem?: Problem;
  private seen?: FileState;
  private reading?: FileReading;
  private sniffedBytes = 0;
  private isLive = false;
  private doubtedSec?: number;

  constructor(
    readonly found: FoundFile,
    private readonly formats: readonly Format[],
    private readonly library: Library,
  ) {
    this.changedSec = found.modifiedSec;
  }

  get format(): Format | undefined {
    return this.reading?.format;
  }

  get sizeBytes(): number {
    return this.seen?.sizeBytes ?? this.found.sizeBytes;
  }

  get unreadBytes(): number {
    return this.hasBacklog ? Math.max(0, this.sizeBytes - (this.reading?.offset ?? 0)) : 0;
  }

  /** Looks at the file, and reads one piece of whatever is new. */
  poll(nowSec: number): void {
    this.polledSec = nowSec;
    try {
      this.isGone = !withFile(this.found.systemPath, (file) => {
        if (this.noteChange(file, nowSec) || this.hasBacklog || this.problem) this.read(file, nowSec);
        return true;
      });
      this.problem = undefined;
    } catch (thrown) {
      const error = asSystemError(thrown);
      this.isGone = isGone(error);
      this.problem = this.isGone ? undefined : { file: this.found.name, message: `cannot be read: ${causeOf(error)}` };
    }
    if (this.isGone) this.drop();
    if (this.isGone || this.problem) this.hasBacklog = false;
  }

  drop(): void {
    this.library.remove(this.found);
    this.startOver();
    this.seen = undefined;
  }

  /** Returns whether there may be something to read. */
  private noteChange(file: OpenFile, nowSec: number): boolean {
    const { seen } = this;
    const { identity, sizeBytes, modifiedNs } = file;
    if (seen?.identity === identity && seen.sizeBytes === sizeBytes && seen.modifiedNs === modifiedNs) return false;
    if (seen) {
      this.changedSec = nowSec;
      const isSameFile = seen.identity === identity;
      const couldBeFilledZeros = sizeBytes === seen.sizeBytes && (this.reading?.offset ?? 0) < sizeBytes;
      // An append moves the time just before the size, and a rewrite in place empties the file first.
      if (isSameFile && sizeBytes <= seen.sizeBytes && !(couldBeFilledZeros && this.readsFurther(file, nowSec))) {
        this.doubtedSec ??= nowSec;
        if (nowSec - this.doubtedSec < DOUBT_SEC) return false;
        this.startOver();
      }
      if (!isSameFile) this.startOver();
      this.isLive ||= sizeBytes > seen.sizeBytes;
    }
    this.doubtedSec = undefined;
    this.seen = { identity, sizeBytes, modifiedNs };
    return true;
  }

  private readsFurther(file: OpenFile, nowSec: number): boolean {
    const { reading } = this;
    const before = reading?.offset;
    this.read(file, nowSec);
    return this.reading !== reading || reading?.offset !== before;
  }

  private read(file: OpenFile, nowSec: number): void {
    this.sniff(file);
    const { reading } = this;
    const advance = reading?.advance(file);
    this.hasBacklog = advance === 'more' || advance === 'rewritten';
    if (!reading) this.library.remove(this.found);
    else if (advance === 'rewritten') this.startOver();
    else reading.target.publish({ modifiedSec: Number(file.modifiedNs / 1000n) / 1e6, nowSec, isLive: this.isLive });
  }

  /** A short file is recognised anew as it grows, so that its format does not depend on when we first looked. */
  private sniff(file: OpenFile): void {
    const sureBytes = this.format?.sniffIsFinal ? SURE_HEAD_BYTES : HEAD_BYTES;
    if (this.reading && this.sniffedBytes >= sureBytes) return;
    const head = withoutZeroTail(file.read(headBuffer, 0));
    this.sniffedBytes = head.length;
    const format = head.length === 0 ? undefined : this.formats.find((each) => each.sniff(this.found.path, head));
    if (format === this.format) return;
    this.reading = format && new FileReading(format, this.library.begin(this.found, format), this.found.path);
  }

  /** What was read stays on show until the new reading replaces it. */
  private startOver(): void {
    this.reading = undefined;
    this.isLive = false;
  }
}

/** A few zeros can end a binary record or a UTF-16 line. A longer run has not been written yet. */
function withoutZeroTail(head: Buffer): Buffer {
  let end = head.length;
  while (end > 0 && head[end - 1] === 0) end--;
  return head.length - end > 1 ? head.subarray(0, end) : head;
}
