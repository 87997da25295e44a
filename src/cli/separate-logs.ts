// A job's logs and its baseline's, kept apart even when one lies inside the other or is linked from it.
import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isInside, type LogOptions, Logs } from '../engine/logs.ts';
import type { Sides } from '../model/comparison.ts';

/** Nothing is read yet. A directory that is given as both is compared with itself. */
export function separateLogs(baseline: LogOptions, candidate: LogOptions): Sides<Logs> {
  // `runs/* --baseline runs/old` names the baseline twice.
  const baselinePaths = baseline.logdirs.map(realPath);
  const others = candidate.logdirs.filter((logdir) => !baselinePaths.includes(realPath(logdir)));
  const own = others.length > 0 ? { ...candidate, logdirs: others } : candidate;
  return {
    baseline: new Logs(baseline, belongsTo(own.logdirs, baseline.logdirs)),
    candidate: new Logs(own, belongsTo(baseline.logdirs, own.logdirs)),
  };
}

export function openLogs(options: LogOptions, baseline: LogOptions | undefined): { candidate: Logs; baseline?: Logs } {
  return baseline ? separateLogs(baseline, options) : { candidate: new Logs(options) };
}

/** Whether a path found below `ours` is one of `theirs`, or in one. */
function belongsTo(theirs: string[], ours: string[]): (path: string, isFolder: boolean) => boolean {
  const apart = theirs.filter((their) => !ours.some((our) => isInside(realPath(our), realPath(their))));
  const names = new Set(apart.flatMap((their) => [basename(their), basename(realPath(their))]));
  return (path, isFolder) => {
    // A data set's files are too many to ask the system about.
    if (apart.length === 0 || (!isFolder && !names.has(basename(path)))) return false;
    const real = realPath(path);
    return apart.some((their) => isInside(real, realPath(their)));
  };
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // It does not exist yet, or cannot be read, which the walk of it reports.
    return resolve(path);
  }
}
