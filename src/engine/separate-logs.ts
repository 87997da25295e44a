// A job's logs and its baseline's, kept apart even when one lies inside the other or is linked from it.

import { basename } from 'node:path';
import type { Sides } from '../model/comparison.ts';
import { realPath } from '../tail/real-path.ts';
import { type LogOptions, Logs } from './logs.ts';
import { isInside } from './paths.ts';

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
