// How often a file is polled: often while it is being written, seldom once it has gone quiet, and never past a cap.
import { HEAD_BYTES } from '../model/format.ts';
import type { FollowedFile } from './followed-file.ts';

interface Pace {
  quietBelowSec: number;
  intervalSec: number;
  mostPollsPerSec: number;
}

const PACES: readonly Pace[] = [
  { quietBelowSec: 5, intervalSec: 0.25, mostPollsPerSec: 1000 },
  { quietBelowSec: 900, intervalSec: 1, mostPollsPerSec: 100 },
  { quietBelowSec: Infinity, intervalSec: 3, mostPollsPerSec: 50 },
];

/** The pace of a file that is being written, and of a tail that has none. */
export const BUSY_INTERVAL_SEC = PACES[0]!.intervalSec;
export const QUIET_INTERVAL_SEC = PACES[1]!.intervalSec;

export function isBeingWritten(file: FollowedFile, nowSec: number): boolean {
  return paceOf(file, nowSec) === 0;
}

function paceOf(file: FollowedFile, nowSec: number): number {
  const quietSec = Math.abs(nowSec - file.changedSec);
  const pace = PACES.findIndex(({ quietBelowSec }) => quietSec < quietBelowSec);
  // A large file that is no log, such as a checkpoint being written, does not earn the fastest.
  return file.format || file.sizeBytes < HEAD_BYTES ? pace : Math.max(1, pace);
}

export function filesDue(files: Iterable<FollowedFile>, nowSec: number): FollowedFile[] {
  const byPace = PACES.map((): FollowedFile[] => []);
  for (const file of files) byPace[paceOf(file, nowSec)]!.push(file);
  return PACES.flatMap(({ intervalSec, mostPollsPerSec }, at) => {
    const members = byPace[at]!;
    const stretchedSec = Math.max(intervalSec, members.length / mostPollsPerSec);
    // The slack keeps a timer that fires a little early from costing a whole interval.
    return members.filter((file) => Math.abs(nowSec - file.polledSec) >= stretchedSec - 0.05);
  });
}

const MOST_WALK_CALLS_PER_SEC = 150;

export function walkIntervalSec(systemCalls: number): number {
  return Math.max(1, systemCalls / MOST_WALK_CALLS_PER_SEC);
}
