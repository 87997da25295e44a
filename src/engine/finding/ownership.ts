// Decides whose each log is. One that could be either of two jobs' goes to neither.
import { posix } from 'node:path';
import type { RunningJob } from '../../model/running-job.ts';
import { isInside } from '../paths.ts';
import type { Evidence, LogCandidate } from './log-files.ts';
import { CLOCK_SLACK_SEC } from './whole-job.ts';

/** A job makes its logs within this long of its start. */
const START_UP_SEC = 120;
const LEAST_GROWTH_SEC = 0.5;

type Owners = Map<string, Evidence[]>;

export function logsOfEach(jobs: readonly Evidence[]): Pick<RunningJob, 'logs' | 'note'>[] {
  const owners: Owners = new Map();
  const claim = (path: string, job: Evidence): void => {
    owners.set(path, [...new Set([...(owners.get(path) ?? []), job])]);
  };
  for (const job of jobs) {
    for (const path of [...job.outputs, ...job.held, ...job.ownFolders]) claim(path, job);
    for (const { path, pid } of job.candidates) if (pid !== undefined && job.pids.has(pid)) claim(path, job);
  }
  const certain: Owners = new Map(owners);
  const candidates = [...new Map(jobs.flatMap((job) => job.candidates).map((log) => [log.path, log])).values()];
  for (const log of candidates) {
    if (log.pid !== undefined || log.isKeptOpen || [...certain.keys()].some((path) => isInside(log.path, path)))
      continue;
    owners.set(log.path, likelyOwners(log, jobs, certain));
  }
  return jobs.map((job) => {
    const claimed = [...owners].filter(([, each]) => each.includes(job));
    const own = claimed.filter(([, each]) => each.length === 1).map(([path]) => path);
    const others = [
      ...[...owners].flatMap(([path, each]) => (each.some((other) => other !== job) ? path : [])),
      ...candidates.flatMap(({ path, pid, isKeptOpen }) =>
        (pid !== undefined || isKeptOpen) && !own.includes(path) ? path : [],
      ),
    ];
    const paths = [...new Set(own.map((path) => widened(path, job, others)))];
    const shared = claimed.find(([, each]) => each.length > 1)?.[0];
    return {
      logs: paths.filter((path) => !paths.some((other) => other !== path && isInside(path, other))).sort(),
      note: shared && `${shared} is left out, since it may be another job's`,
    };
  });
}

/** Not a folder such as `.`, which every job started there has. */
const namedFolders = ({ named, cwds }: Evidence, path: string): string[] =>
  named.filter((folder) => isInside(path, folder) && !cwds.some((cwd) => isInside(cwd, folder)));

/** For a log that names no process and is not kept open, as MLflow's and Lightning's are. */
function likelyOwners(log: LogCandidate, jobs: readonly Evidence[], certain: Owners): Evidence[] {
  const logsOf = (job: Evidence): string[] =>
    [...certain].flatMap(([path, each]) => (each.includes(job) && !job.outputs.includes(path) ? path : []));
  const isNamed = (job: Evidence): boolean => namedFolders(job, log.path).length > 0;
  const isBesideOwn = (job: Evidence): boolean => {
    const folder = posix.dirname(log.path);
    return !job.cwds.includes(folder) && logsOf(job).some((path) => posix.dirname(path) === folder);
  };
  const ageAtCreation = (job: Evidence): number => (log.createdSec ?? log.modifiedSec) - job.startSec;
  const runsScript = ({ words }: Evidence): boolean => words.some((word) => posix.basename(word) === log.script);
  const isInArguments = (job: Evidence): boolean => mentions(job.words.join(' '), log, job);
  const isInSource = (job: Evidence): boolean => mentions(job.source, log, job);
  const isFromStartUp = (job: Evidence): boolean =>
    ageAtCreation(job) >= -CLOCK_SLACK_SEC && ageAtCreation(job) < START_UP_SEC;

  const possible = jobs.filter((job) => {
    if (!job.candidates.some(({ path }) => path === log.path)) return false;
    if (log.script?.endsWith('.py') && job.words.some((word) => word.endsWith('.py')) && !runsScript(job)) return false;
    if (isNamed(job) || isBesideOwn(job)) return true;
    // Any program may have its output in the working directory, or copy a file there.
    const hasGrown = log.createdSec === undefined || log.modifiedSec > log.createdSec + LEAST_GROWTH_SEC;
    if (runsScript(job)) return true;
    return !log.isConsole && hasGrown && [isFromStartUp, isInArguments, isInSource].some((test) => test(job));
  });
  const strongestFirst = [isBesideOwn, isNamed, isInArguments, isInSource, isFromStartUp];
  return strongestFirst.reduce((left, test) => (left.some(test) ? left.filter(test) : left), possible);
}

/** Whether a text names the log's file, a folder between it and the job's own, or the library that writes there. */
function mentions(text: string, { path, script }: LogCandidate, { cwds }: Evidence): boolean {
  const cwd = cwds.find((each) => isInside(path, each)) ?? posix.dirname(path);
  const names = posix.relative(cwd, path).split('/');
  const library = script === undefined ? /^(lightning)_logs$/.exec(names[0]!)?.[1] : 'mlflow';
  const words = new Set(text.split(/[^\w.-]+/));
  return names.some((name) => /\D/.test(name) && words.has(name)) || (library !== undefined && text.includes(library));
}

/** The folder around a log also holds its settings and earlier attempts. It is taken if no other job writes there. */
function widened(path: string, job: Evidence, others: string[]): string {
  const around = posix.basename(path).includes('tfevents') ? [posix.dirname(path)] : [];
  // W&B and MLflow keep every run under one folder, which a later job will write to as well.
  const isTrackers = /\/(?:(?:offline-)?run-\d{8}_[^/]+|[0-9a-f]{32})$/.test(path);
  const folders = [...(isTrackers ? [] : namedFolders(job, path)), ...around].filter(
    (folder) => !job.cwds.some((cwd) => isInside(cwd, folder)) && !others.some((other) => isInside(other, folder)),
  );
  return folders.sort((a, b) => a.length - b.length)[0] ?? path;
}
