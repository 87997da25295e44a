// The job that `--pid` names. Its logs are looked for again while it runs, and stay once it has ended.
// A job that then starts on the same logs, as a resume does, takes its place.

import type { Logs } from '../logs.ts';
import { JobFinder } from './finder.ts';
import { CLOCK_SLACK_SEC } from './whole-job.ts';

export class NamedJob {
  private finder: JobFinder;
  private seen?: { logs: string[]; atSec: number };
  private scannedSec = -Infinity;

  constructor(
    pid: number,
    private readonly logs: Logs,
  ) {
    this.finder = new JobFinder(pid);
  }

  refresh(nowSec: number): void {
    if (Math.abs(nowSec - this.scannedSec) < this.finder.scanIntervalSec) return;
    this.scannedSec = nowSec;
    this.finder.scan(nowSec);
    this.finder.search(nowSec);
    const [job] = this.finder.jobs(nowSec);
    if (job) {
      this.seen = { logs: job.logs, atSec: nowSec };
      this.logs.followJob(job);
      return;
    }
    this.logs.endJob();
    const successor = this.seen && this.finder.successorIn(this.seen.logs, this.seen.atSec - CLOCK_SLACK_SEC);
    if (successor === undefined) return;
    this.finder = new JobFinder(successor);
    this.scannedSec = -Infinity;
  }
}
