// Keeps track of a job's processes on this host, and notices when the last has gone.

import type { Departure, LivingProcess } from '../../analysis/health/processes.ts';
import type { JobOutline } from '../../analysis/job-facts.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { clamp } from '../../model/clamp.ts';
import { sizeOf, thisHost } from '../../probes/log-host.ts';
import { findRepeats, findWriters, type JobProcess, type LogWriters } from '../../probes/log-writers.ts';
import { isStillThere } from '../../probes/process-table.ts';
import type { FileLog } from '../../store/file-log.ts';

/** For its last writes to be read, and for a script to start it again. */
const GRACE_SEC = 5;
/** The rest after a search doubles each time that it finds nothing. */
const SEARCH_REST_SEC = { least: 2, most: 120 };

export class ProcessWatch {
  /** Set once the processes that wrote the job's steps, and their launchers, have all gone. */
  departure?: Departure;
  private known: JobProcess[] = [];
  /** The one that is named to the user. It writes the job's steps. */
  private trainer?: { process: JobProcess; foundSec: number };
  private aliveSec = -Infinity;
  private missedSec?: number;
  private search = { atSec: -Infinity, restSec: 0, revision: -1 };

  /** Call about once a second, when all that was written has been read. */
  look(outline: JobOutline, nowSec: number): void {
    const { job } = outline;
    // Whoever wrote that is not among the processes that went.
    if (this.missedSec !== undefined && job.lastDataSec > this.missedSec + GRACE_SEC) this.forget();
    if (!this.trainer) this.searchIfDue(outline, nowSec);
    if (!this.trainer) return;
    if (this.known.some(isStillThere)) {
      this.aliveSec = nowSec;
      return;
    }
    this.missedSec ??= nowSec;
    if (this.departure ? this.isSearchDue(job, nowSec) : nowSec >= this.missedSec + GRACE_SEC)
      this.settle(outline, nowSec);
  }

  living(outline: JobOutline, nowSec: number): LivingProcess[] {
    if (!this.trainer) this.searchIfDue(outline, nowSec);
    // Whoever has only opened a log may be a driver whose job has died.
    return this.known.filter((each) => (each.link !== 'open' || each === this.trainer?.process) && isStillThere(each));
  }

  private forget(): void {
    this.departure = this.trainer = this.missedSec = undefined;
    this.known = [];
    this.search = { atSec: -Infinity, restSec: 0, revision: -1 };
  }

  private isSearchDue(job: Job, nowSec: number): boolean {
    const { atSec, restSec, revision } = this.search;
    return nowSec >= atSec + restSec && (revision !== job.revision || restSec < SEARCH_REST_SEC.most);
  }

  private find(job: Job, nowSec: number): LogWriters {
    const restSec = clamp(2 * this.search.restSec, SEARCH_REST_SEC.least, SEARCH_REST_SEC.most);
    this.search = { atSec: nowSec, restSec, revision: job.revision };
    const files = job.runs.flatMap((run) => run.files);
    return findWriters(files.map(({ origin: { path }, knownFacts: { host, pid } }) => ({ path, host, pid })));
  }

  private searchIfDue(outline: JobOutline, nowSec: number): void {
    if (!this.isSearchDue(outline.job, nowSec)) return;
    this.known = this.find(outline.job, nowSec).processes;
    const paths = new Set(stepFilesOf(outline).map(({ origin }) => origin.path));
    const writers = this.known.filter((each) => each.paths.some((path) => paths.has(path)));
    const process = writers.find(({ link }) => link === 'named') ?? writers[0];
    this.trainer = process && { process, foundSec: nowSec };
    this.aliveSec = nowSec;
  }

  /** All the known processes have gone. Looks for others that carry on. */
  private settle(outline: JobOutline, nowSec: number): void {
    const { job } = outline;
    const { process, foundSec } = this.trainer!;
    if (stepFilesOf(outline).some(({ origin, onDisk }) => (sizeOf(origin.path) ?? 0) > onDisk.sizeBytes)) return;
    const commands = new Set(this.known.map(({ command }) => command));
    const { processes, hasShell } = this.find(job, nowSec);
    const isLeftBehind = ({ startSec, command, link }: JobProcess): boolean =>
      startSec < this.aliveSec && (link === 'open' || (link === 'output' && commands.has(command)));
    const next = [...processes.filter((each) => !isLeftBehind(each)), ...findRepeats(commands, this.aliveSec - 1)];
    if (next.length > 0) {
      this.known = next;
      this.departure = this.missedSec = undefined;
    } else if (hasShell && process.link !== 'named' && job.lastDataSec < foundSec) {
      // It logged no step, so it may have been only the script's first program, above an earlier attempt's lines.
      this.forget();
    } else this.departure = { pid: process.pid, host: thisHost(), atSec: this.missedSec! };
  }
}

/** The logs that show the training's progress. Another program, such as an evaluation, may write the others. */
function stepFilesOf({ job, axis, spans }: JobOutline): readonly FileLog[] {
  const counting = job.files.filter(({ knownFacts }) => knownFacts.step !== undefined);
  const files = [...(axis?.files ?? []), ...(spans?.files ?? []), ...counting];
  return files.length > 0 ? files : job.files;
}
