// Tells from a file's identity, size and time what kind of change it has had.
import { type FileState, isSameState } from './open-file.ts';

/** A file that looks truncated or rewritten may be in mid-write. It must stay so for this long before it is read again. */
export const DOUBT_SEC = 0.5;

/**
 * `continued`: what was read may still hold. `replaced`: it does not.
 * `doubted`: the file looks rewritten, but a write may be half done, so it is left alone for now.
 */
type Change = 'none' | 'doubted' | 'continued' | 'replaced';

export class ChangeJudge {
  /** The last state that was believed. */
  seen?: FileState;
  /** Whether the file has grown while we watched, and has not been cut since. */
  isLive = false;
  /** Whether `changedSec` is by our own clock, rather than the time that the file had when it was found. */
  hasSeenChange = false;
  private doubt?: { sinceSec: number; state: FileState };

  constructor(public changedSec: number) {}

  get isInDoubt(): boolean {
    return this.doubt !== undefined;
  }

  /** `explainsNoGrowth` is asked about a file that has changed without getting longer. */
  judge({ identity, sizeBytes, modifiedNs }: FileState, nowSec: number, explainsNoGrowth: () => boolean): Change {
    const { seen } = this;
    const state = { identity, sizeBytes, modifiedNs };
    // In a long load, a file is first read well after it was found.
    if (!seen && !this.hasSeenChange) this.changedSec = Number(modifiedNs / 1_000_000n) / 1000;
    if (!seen) return this.believe(state, 'continued');
    if (isSameState(seen, state)) return this.believe(state, 'none');

    if (!this.doubt || !isSameState(this.doubt.state, state)) this.changedSec = nowSec;
    this.hasSeenChange = true;
    const isReplaced = seen.identity !== identity;
    const hasGrown = sizeBytes > seen.sizeBytes;
    // An append moves the time just before the size, and a rewrite in place empties the file first.
    const isSuspect = !isReplaced && !hasGrown && (sizeBytes === 0 || !explainsNoGrowth());
    if (isSuspect) {
      this.doubt = { sinceSec: this.doubt?.sinceSec ?? nowSec, state };
      if (nowSec - this.doubt.sinceSec < DOUBT_SEC) return 'doubted';
    }
    this.isLive = hasGrown || (this.isLive && !isSuspect);
    return this.believe(state, isReplaced || isSuspect ? 'replaced' : 'continued');
  }

  forget(): void {
    this.seen = this.doubt = undefined;
  }

  private believe(state: FileState, change: Change): Change {
    this.seen = state;
    this.doubt = undefined;
    return change;
  }
}
