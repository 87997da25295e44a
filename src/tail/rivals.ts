// Where several files each hold a run's whole history, as checkpoints do, only the best readable one is read.
import type { FollowedFile } from './followed-file.ts';

/** Stands the losers down, and returns the winners that have yet to be read. */
export function elect(files: Iterable<FollowedFile>): FollowedFile[] {
  const contests = new Map<string, FollowedFile[]>();
  for (const file of files) {
    if (!file.format?.rankRivals) continue;
    const key = `${file.format.name}\0${file.format.place?.(file.path).folder}`;
    const rivals = contests.get(key) ?? [];
    rivals.push(file);
    contests.set(key, rivals);
  }
  return [...contests.values()].flatMap((rivals) => {
    const ranked = rivals[0]!.format!.rankRivals!(rivals);
    const winnerAt = ranked.findIndex((file) => !file.isUnreadable);
    const winner = ranked[winnerAt];
    if (winner?.isOnStandby) {
      winner.isOnStandby = false;
      return winner;
    }
    // Better files that are damaged stay, so that their problems are shown.
    if (winner) for (const loser of ranked.slice(winnerAt + 1)) loser.standDown();
    return [];
  });
}
