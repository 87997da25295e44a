// A job's checkpoints and the free space beside them, looked at every few seconds.
import { posix } from 'node:path';
import type { Job } from '../../analysis/jobs/job.ts';
import type { Storage } from '../../model/hardware.ts';
import { StorageProbe } from '../../probes/storage.ts';
import type { Run } from '../../store/run.ts';
import type { Logs } from '../logs.ts';
import { isInside } from '../paths.ts';

const INTERVAL_SEC = 10;
const MOST_RUN_FOLDERS = 8;

export class JobStorage {
  /** By the job's first run, which lasts when jobs are grouped again. */
  private readonly known = new WeakMap<Run, { probe: StorageProbe; atSec: number; storage: Storage }>();

  constructor(private readonly logs: Logs) {}

  /** Missing for a log that comes only through a pipe. */
  of(job: Job, nowSec: number): Storage | undefined {
    if (this.logs.tails.length === 0) return undefined;
    const known = this.known.get(job.runs[0]!);
    if (known && Math.abs(nowSec - known.atSec) < INTERVAL_SEC) return known.storage;
    const probe = known?.probe ?? new StorageProbe();
    const storage = probe.look(this.foldersOf(job));
    this.known.set(job.runs[0]!, { probe, atSec: nowSec, storage });
    return storage;
  }

  /** The job's folder, and those above it in the log directory that hold no other job. */
  private foldersOf(job: Job): string[] {
    const runFolders = job.runs.slice(0, MOST_RUN_FOLDERS).map(({ diskFolder }) => diskFolder);
    const folders = [job.diskFolder, ...runFolders];
    const isOwn = (folder: string): boolean =>
      this.logs.tails.some(({ root }) => isInside(folder, root)) &&
      !this.logs.jobs.some((other) => other !== job && isInside(other.home, folder));
    for (let above = posix.dirname(folders[0]!); above !== '/' && isOwn(above); above = posix.dirname(above))
      folders.push(above);
    return [...new Set(folders)];
  }
}
