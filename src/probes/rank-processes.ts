// Finds a job's ranks among this host's Python processes.

import { firstWholeNumber, RANK_VARIABLES } from '../model/rank-variables.ts';
import type { LogOnDisk } from './log-host.ts';
import { findWriters } from './log-writers.ts';
import { allPids, processAt, procFile, procLink, variablesIn } from './process-table.ts';

interface RankProcess {
  pid: number;
  rank: number;
}

/** Often only one rank writes logs. The others are its siblings, and a loader's workers are their children. */
export function rankProcesses(logs: readonly LogOnDisk[]): RankProcess[] {
  const writers = findWriters(logs).processes.filter(({ link }) => link !== 'launcher');
  const pythons = allPids()
    .filter((pid) => /python[^/]*$/.test(procLink(pid, 'exe') ?? ''))
    .map((pid) => {
      const rank = firstWholeNumber(variablesIn(procFile(pid, 'environ'), RANK_VARIABLES), RANK_VARIABLES);
      const writes = writers.some((writer) => writer.pid === pid);
      return { pid, parent: processAt(pid)?.parentPid, writes, rank };
    });
  const launchers = new Set(
    pythons.filter((each) => each.writes && each.rank !== undefined).map((each) => each.parent),
  );
  const ranked = pythons.filter((each) => each.rank !== undefined && (each.writes || launchers.has(each.parent)));
  const found = ranked.length > 0 ? ranked : pythons.filter(({ writes }) => writes);
  // A worker inherits its parent's rank. A launcher under Slurm has a rank too, but has children with others.
  const isLauncher = ({ pid, rank }: (typeof found)[number]): boolean =>
    found.some((child) => child.parent === pid && child.rank !== rank);
  const trainers = found.filter((each) => !isLauncher(each));
  return trainers
    .filter(({ parent }) => !trainers.some(({ pid }) => pid === parent))
    .map(({ pid, rank = 0 }) => ({ pid, rank }))
    .sort((a, b) => a.rank - b.rank);
}
