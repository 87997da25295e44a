// Groups runs into jobs: what a person thinks of as one training. docs/screen.md gives the rules.

import { posix } from 'node:path';
import {
  holdsAttempts,
  isAttemptFolder,
  isPartFolder,
  parentOfScalarsFolder,
  withoutLauncherFolders,
  withoutRank,
} from '../../conventions/folders.ts';
import { isDate } from '../../store/arrivals.ts';
import type { Run } from '../../store/run.ts';
import { isTrainingFailure } from '../failure/training-evidence.ts';
import { groupBy } from '../group-by.ts';
import { Job } from './job.ts';
import { joinResumes } from './resumes.ts';
import { endedBefore, overlap } from './time-span.ts';
import { groupByFileTime, oldestFirst } from './write-order.ts';

/** Two loggers of one job do not start and stop in the same second. */
const TIME_SLACK_SEC = 120;

export function groupJobs(runs: readonly Run[]): Job[] {
  const byHome = jobsByHome(runs.filter(({ hasData }) => hasData));
  for (const job of byHome.values()) {
    const above = job.runs.some((run) => run.tags.length > 0) ? undefined : nearestAbove(job.home, byHome);
    if (!above) continue;
    above.absorb(job);
    byHome.delete(job.home);
  }
  const jobs = joinLoggers([...byHome.values()]);
  const withoutData = runs.filter(({ hasData }) => !hasData);
  attachContextRuns(jobs, withoutData);
  return withPeers([...joinResumes(jobs), ...jobsThatOnlyFailed(withoutData, jobs)]);
}

const jobsByHome = (runs: Run[]): Map<string, Job> =>
  new Map([...groupBy(runs, homeOf)].map(([home, own]) => [home, new Job(home, own)]));

/** A job can die before it logs anything. Beside real jobs, an install that failed is not one. */
function jobsThatOnlyFailed(withoutData: Run[], jobs: Job[]): Job[] {
  const attached = new Set(jobs.flatMap((job) => job.contextRuns));
  const byHome = jobsByHome(withoutData.filter((run) => !attached.has(run)));
  return [...byHome.values()].filter(({ files }) =>
    jobs.length === 0 ? files.length > 0 : files.some(isTrainingFailure),
  );
}

function withPeers(jobs: Job[]): Job[] {
  for (const { sec, items } of groupByFileTime(jobs, (job) => job.files)) {
    const datedFiles = items.flatMap((job) => job.files.filter((file) => isDate(file.lastSec)));
    for (const job of items) job.peers = { jobs: items, fileSec: sec, datedFiles };
  }
  return jobs;
}

/** A folder with no data, only a config or an error log, may speak for any job in or below it. */
function attachContextRuns(jobs: Job[], contextRuns: Run[]): void {
  const byHome = groupBy(contextRuns, homeOf);
  for (const job of byHome.size > 0 ? jobs : []) {
    for (let home = job.home, below = ''; home !== below; below = home, home = posix.dirname(home)) {
      job.contextRuns.unshift(...(byHome.get(home) ?? []));
    }
  }
}

function homeOf({ folder, tags }: Run): string {
  const writerFolder = (tags.length === 1 && parentOfScalarsFolder(folder, tags[0]!)) || folder;
  const names = withoutLauncherFolders(writerFolder).split('/').map(withoutRank).filter(Boolean);
  while (isPartFolder(names.at(-1) ?? '')) names.pop();
  return `/${names.join('/')}`;
}

function nearestAbove(home: string, byHome: Map<string, Job>): Job | undefined {
  const parent = posix.dirname(home);
  return parent === home ? undefined : (byHome.get(parent) ?? nearestAbove(parent, byHome));
}

/** The folder a job was told to log into, before its logger added a folder for this attempt. */
function outputFolderOf(home: string): string {
  const names = home.split('/');
  if (!isAttemptFolder(names.at(-1)!)) return home;
  names.pop();
  while (names.length > 2 && (holdsAttempts(names.at(-1)!) || isPartFolder(names.at(-1)!))) names.pop();
  return names.join('/');
}

/** Joins what one training wrote through different loggers into different folders. */
function joinLoggers(jobs: Job[]): Job[] {
  const logs = jobs.map((job) => ({ job, formats: job.formats, span: job.timeSpan }));
  if (new Set(logs.flatMap(({ formats }) => [...formats])).size < 2) return jobs;
  const remaining = new Set(logs);
  for (const part of logs) {
    const under = posix.join(outputFolderOf(part.job.home), '/');
    const below = [...remaining].filter(
      ({ job, formats }) => `${job.home}/`.startsWith(under) && ![...part.formats].some((name) => formats.has(name)),
    );
    // A file without times that lies above the others, such as trainer_state.json, may have been copied since.
    const isUndatedAbove = !part.span.isDated && !isAttemptFolder(posix.basename(part.job.home));
    const hosts = below.filter(({ span }) => isUndatedAbove || overlap(span, part.span, TIME_SLACK_SEC));
    const [host, runnerUp] = oldestFirst(hosts, ({ job }) => job.files).reverse();
    // With several going at once, as in a sweep, there is no telling whose it is.
    if (!host || (runnerUp && !endedBefore(runnerUp.span, host.span))) continue;
    host.job.absorb(part.job);
    for (const name of part.formats) host.formats.add(name);
    remaining.delete(part);
  }
  return [...remaining].map(({ job }) => job);
}
