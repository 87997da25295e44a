// Tells from a file's identity, size and time what kind of change it has had.
import { type FileState, isSameState } from './open-file.ts';

/** A file that looks truncated or rewritten may be in mid-write. It must stay so for this long before it is read again. */
export const SETTLE_SEC = 0.5;

/**
 * `continued`: what was read may still hold. `replaced`: it does not.
 * `settling`: the file looks rewritten, but a write may be half done, so it is left alone for now.
 */
type Change = 'none' | 'settling' | 'continued' | 'replaced';

export class ChangeDetector {
  /** The last state that was accepted. */
  seen?: FileState;
  /** Whether the file has grown while we watched, and has not been cut since. */
  isLive = false;
  /** Whether `changedSec` is by our own clock, rather than the time that the file had when it was found. */
  hasSeenChange = false;
  /** Set while the file looks rewritten, and has not looked so for long enough. */
  private settling?: { sinceSec: number; state: FileState };

  constructor(public changedSec: number) {}

  get isSettling(): boolean {
    return this.settling !== undefined;
  }

  /** `explainsNoGrowth` is asked about a file that has changed without getting longer. */
  detect({ identity, sizeBytes, modifiedNs }: FileState, nowSec: number, explainsNoGrowth: () => boolean): Change {
    const { seen } = this;
    const state = { identity, sizeBytes, modifiedNs };
    // In a long load, a file is first read well after it was found.
    if (!seen && !this.hasSeenChange) this.changedSec = Number(modifiedNs / 1_000_000n) / 1000;
    if (!seen) return this.accept(state, 'continued');
    if (isSameState(seen, state)) return this.accept(state, 'none');

    if (!this.settling || !isSameState(this.settling.state, state)) this.changedSec = nowSec;
    this.hasSeenChange = true;
    const isReplaced = seen.identity !== identity;
    const hasGrown = sizeBytes > seen.sizeBytes;
    // An append moves the time just before the size, and a rewrite in place empties the file first.
    const isSuspect = !isReplaced && !hasGrown && (sizeBytes === 0 || !explainsNoGrowth());
    if (isSuspect) {
      this.settling = { sinceSec: this.settling?.sinceSec ?? nowSec, state };
      if (nowSec - this.settling.sinceSec < SETTLE_SEC) return 'settling';
    }
    this.isLive = hasGrown || (this.isLive && !isSuspect);
    return this.accept(state, isReplaced || isSuspect ? 'replaced' : 'continued');
  }

  forget(): void {
    this.seen = this.settling = undefined;
  }

  private accept(state: FileState, change: Change): Change {
    this.seen = state;
    this.settling = undefined;
    return change;
  }
}
