import type { Job } from '../analysis/jobs/job.ts';
import { largest } from '../analysis/numbers/robust.ts';

const LEAST_PATIENCE_SEC = 30;
const GAPS_OF_PATIENCE = 3;

/** The most recently active job, unless the one already shown is still active itself. */
export function chooseJob(jobs: readonly Job[], shown: Job | undefined, nowSec: number): Job | undefined {
  const current = shown && jobs.find((job) => job.runs.some((run) => shown.runs.includes(run)));
  if (current && isActive(current, nowSec)) return current;
  const recencies = jobs.map((job) => job.recency);
  const newest = largest(recencies);
  return current?.recency === newest ? current : jobs[recencies.lastIndexOf(newest)];
}

function isActive(job: Job, nowSec: number): boolean {
  const gapSec = largest(job.files.map((file) => file.arrivals.longestGapSec));
  return nowSec - job.recency < Math.max(LEAST_PATIENCE_SEC, GAPS_OF_PATIENCE * gapSec);
}
