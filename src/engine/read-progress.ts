import type { Snapshot } from '../model/snapshot.ts';
import type { Logs } from './logs.ts';

/** Less unread than this is an ordinary poll, not a load. */
const LOADING_BYTES = 4 * 1024 * 1024;

/** Tells a long read from the polls that follow it. */
export class ReadProgress {
  private isFirstReadOver = false;

  constructor(private readonly logs: Logs) {}

  get hasCaughtUp(): boolean {
    const { tails, hasWork, hasPlanned } = this.logs;
    // With --pid there are no tails until the job has been looked for.
    this.isFirstReadOver ||= hasPlanned && !hasWork && tails.every((tail) => tail.rootExists !== undefined);
    return this.isFirstReadOver;
  }

  /** Missing unless a long read is going on. */
  get loading(): Snapshot['loading'] {
    const { tails } = this.logs;
    const unreadBytes = tails.reduce((sum, tail) => sum + tail.unreadBytes, 0);
    if (this.hasCaughtUp && unreadBytes < LOADING_BYTES) return undefined;
    const counted = tails.flatMap((tail) => tail.files).filter((file) => file.format || file.hasBacklog);
    const totalBytes = counted.reduce((sum, file) => sum + file.sizeBytes, 0);
    return { readBytes: Math.max(0, totalBytes - unreadBytes), totalBytes };
  }
}
