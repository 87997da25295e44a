// Asks Slurm about one job: seldom, one question at a time, and without ever holding up the caller.
import type { SlurmAnswer, SlurmJob } from '../../model/slurm.ts';
import { runSlurm, SlurmFailure } from './command.ts';
import {
  chooseTask,
  parseSacct,
  parseScontrol,
  SACCT_FIELDS,
  SACCT_FILE_DELIMITER,
  SACCT_FILE_FIELDS,
} from './records.ts';

const SHORTEST_INTERVAL_MS = 3000;
const LONGEST_INTERVAL_MS = 30_000;
/** A job that has ended can still be requeued. */
const INTERVAL_AFTER_END_MS = 120_000;

export class SlurmWatch {
  answer: SlurmAnswer = {};
  /** Whether there is no Slurm here, or it does not know the job. */
  hasLastingFailure = false;
  private inFlight?: Promise<void>;
  private askedMs = -Infinity;
  private intervalMs = 0;

  constructor(readonly id: string) {}

  /** Asks if it is time to. With `hasNews`, the logs suggest a change, so the wait is cut short. */
  refresh(hasNews = false): Promise<void> {
    const isDue =
      performance.now() - this.askedMs >= (hasNews ? Math.min(this.intervalMs, SHORTEST_INTERVAL_MS) : this.intervalMs);
    if (isDue) this.inFlight ??= this.ask().finally(() => (this.inFlight = undefined));
    return this.inFlight ?? Promise.resolve();
  }

  /** Whether the answer was asked for no earlier than `sinceMs`, on the clock of `performance.now`. */
  isFrom(sinceMs: number): boolean {
    return this.askedMs >= sinceMs && !this.inFlight;
  }

  private async ask(): Promise<void> {
    const before = this.answer.job;
    this.askedMs = performance.now();
    try {
      this.answer = { job: chooseTask(await tasksOf(this.id), before?.id) };
      this.hasLastingFailure = false;
    } catch (error) {
      if (!(error instanceof SlurmFailure)) throw error;
      this.hasLastingFailure = error.isLasting;
      // Slurm forgets a job some minutes after its end. If we saw it end, that answer stays. If not, its state is unknown.
      this.answer =
        error.isLasting && hasEnded(before)
          ? { job: before }
          : { job: error.isLasting ? undefined : before, failure: error.message };
    }
    const { job } = this.answer;
    const longestMs = hasEnded(job) ? INTERVAL_AFTER_END_MS : LONGEST_INTERVAL_MS;
    const isSame = job?.state === before?.state;
    this.intervalMs = isSame
      ? Math.min(longestMs, Math.max(SHORTEST_INTERVAL_MS, 1.5 * this.intervalMs))
      : SHORTEST_INTERVAL_MS;
  }
}

const hasEnded = (job: SlurmJob | undefined): boolean => job?.status === 'completed' || job?.status === 'failed';

async function tasksOf(id: string): Promise<SlurmJob[]> {
  try {
    const tasks = parseScontrol(await runSlurm('scontrol', ['show', 'job', id]));
    if (tasks.length > 0) return tasks;
  } catch (error) {
    if (!/invalid job id/i.test((error as Error).message)) throw error;
  }
  // sacct fails on the many clusters that have accounting switched off.
  const sacct = (fields: string[], ...flags: string[]): Promise<string> =>
    runSlurm('sacct', ['-j', id, '-X', '-n', '-P', ...flags, '-o', fields.join(',')]).catch(() => '');
  const accounts = await sacct(SACCT_FIELDS);
  // A second call, since Slurm before 24.05 refuses these fields.
  const files =
    accounts && (await sacct(SACCT_FILE_FIELDS, '--expand-patterns', `--delimiter=${SACCT_FILE_DELIMITER}`));
  const tasks = parseSacct(accounts, files);
  if (tasks.length === 0) throw new SlurmFailure(`Slurm knows no job ${id}`, true);
  return tasks;
}
