import { type BigIntStats, statSync } from 'node:fs';
import type { Problem } from '../model/problem.ts';
import type { Entry } from './file-names.ts';
import { asSystemError, noteUnreadable } from './system-error.ts';

export interface FoundFile extends Entry {
  identity: string;
  sizeBytes: number;
  blockBytes: number;
  modifiedSec: number;
  /** It is one of a large group of similar names, as a data set's files are. */
  isInNameGroup: boolean;
}

export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

export function foundFile({ path, name, systemPath }: Entry, stats: BigIntStats, isInNameGroup: boolean): FoundFile {
  return {
    path,
    name,
    systemPath,
    identity: identityOf(stats),
    sizeBytes: Number(stats.size),
    blockBytes: Number(stats.blksize),
    modifiedSec: Number(stats.mtimeMs) / 1000,
    isInNameGroup,
  };
}

/** With links followed. Undefined if it is gone, or cannot be read, which is added to `problems`. */
export function statusOf(entry: Entry, problems: Problem[]): BigIntStats | undefined {
  try {
    return statSync(entry.systemPath, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    noteUnreadable(entry.name, asSystemError(error), problems);
    return undefined;
  }
}
