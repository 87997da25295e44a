// What Slurm says of `--job`, and whether that answer is recent enough to go by.
import type { SlurmAnswer } from '../../model/slurm.ts';
import type { JobState } from '../../model/verdict.ts';
import { SlurmWatch } from '../../probes/slurm/watch.ts';

export class SlurmLink {
  answer: SlurmAnswer = {};
  revision = 0;
  private readonly watch: SlurmWatch;
  private state?: JobState;
  private stoppedMs = -Infinity;

  constructor(
    readonly id: string,
    /** Called with each of the job's output files. */
    private readonly follow: (path: string) => void,
  ) {
    this.watch = new SlurmWatch(id);
  }

  get isQueued(): boolean {
    return this.answer.job?.status === 'queued';
  }

  /** Until it is over, a requeue cannot be told from a failure. */
  get isEnding(): boolean {
    return this.answer.job?.status === 'ending';
  }

  /** Whether Slurm has been asked since the job stopped running. A requeue looks like a crash until it has. */
  get isCurrent(): boolean {
    return this.watch.isFrom(this.stoppedMs);
  }

  /** Set when there is no Slurm here, or it does not know the job. */
  get lastingFailure(): string | undefined {
    return this.watch.hasLastingFailure ? this.answer.failure : undefined;
  }

  /** The state that the logs and the last answer give. A job that stops is asked about sooner. */
  noteState(state: JobState): void {
    if (state !== this.state && state !== 'running' && state !== 'waiting') this.stoppedMs = performance.now();
    this.state = state;
  }

  /** Call often. It asks only when that is due. */
  async refresh(): Promise<void> {
    await this.watch.refresh(!this.isCurrent);
    this.accept(this.watch.answer);
  }

  accept(answer: SlurmAnswer): void {
    if (answer.job === this.answer.job && answer.failure === this.answer.failure) return;
    this.answer = { ...answer };
    for (const path of answer.job?.outputs ?? []) this.follow(path);
    this.revision++;
  }
}
