// How often a file is polled: often while it is being written, seldom once it has gone quiet, and never past a cap.
import { HEAD_BYTES } from '../model/format.ts';
import type { FollowedFile } from './followed-file.ts';

const PACES = {
  busy: { intervalSec: 0.25, mostPollsPerSec: 2000 },
  quiet: { intervalSec: 1, mostPollsPerSec: 250 },
  old: { intervalSec: 3, mostPollsPerSec: 50 },
  /** A file that is no log, in a group of similar names. */
  data: { intervalSec: 3, mostPollsPerSec: 25 },
};
type Pace = keyof typeof PACES;

const QUIET_AFTER_SEC = 5;
const OLD_AFTER_SEC = 900;
/** Keeps a timer that fires a little early from costing a whole interval. */
export const SLACK_SEC = 0.05;

/** The interval while some file is being written, and the interval while none is. */
export const BUSY_INTERVAL_SEC = PACES.busy.intervalSec;
export const QUIET_INTERVAL_SEC = PACES.quiet.intervalSec;

function paceOf({ format, sizeBytes, found, changedSec, polledSec }: FollowedFile): Pace {
  if (!format && sizeBytes > 0 && found.isInNameGroup) return 'data';
  const quietSec = Math.abs(polledSec - changedSec);
  // A large file that is no log, such as a checkpoint being written, is never polled at the fastest pace.
  if (quietSec < QUIET_AFTER_SEC && (format || sizeBytes < HEAD_BYTES)) return 'busy';
  return quietSec < OLD_AFTER_SEC ? 'quiet' : 'old';
}

/** A queue of files for each pace, in the order of their last polls, so that only those that are due are visited. */
export class Schedule {
  private readonly queues = new Map(Object.keys(PACES).map((pace) => [pace as Pace, new Set<FollowedFile>()]));

  /** Whether no file was being written when it was last polled. */
  get isQuiet(): boolean {
    return this.queues.get('busy')!.size === 0;
  }

  /** Call after each poll. */
  put(file: FollowedFile): void {
    this.remove(file);
    this.queues.get(paceOf(file))!.add(file);
  }

  remove(file: FollowedFile): void {
    for (const queue of this.queues.values()) queue.delete(file);
  }

  due(nowSec: number): FollowedFile[] {
    const due: FollowedFile[] = [];
    for (const [pace, queue] of this.queues) {
      const intervalSec = Math.max(PACES[pace].intervalSec, queue.size / PACES[pace].mostPollsPerSec);
      for (const file of queue) {
        if (Math.abs(nowSec - file.polledSec) < intervalSec - SLACK_SEC) break;
        due.push(file);
      }
    }
    return due;
  }
}

export const MOST_WALK_CALLS_PER_SEC = 150;
const MOST_WALKED_ENTRIES_PER_SEC = 2000;

export function walkIntervalSec({ systemCalls = 0, entryCount = 0 } = {}): number {
  return Math.max(1, systemCalls / MOST_WALK_CALLS_PER_SEC, entryCount / MOST_WALKED_ENTRIES_PER_SEC);
}
