// Each line is written before `push` returns, because a job that blocks the event loop would never run a flush
// timer. Lines only wait here while the output is failing.
import type { Clock } from './clock.ts';
import type { TraceOutput } from './trace-file.ts';

/** Keeps a failing disk from costing the job a system call per event. */
const RETRY_INTERVAL_US = 250_000;

export class WriteQueue {
  private readonly waiting: Uint8Array[] = [];
  private waitingBytes = 0;
  private retryAtUs = 0;

  constructor(
    private readonly output: TraceOutput,
    private readonly limitBytes: number,
    private readonly nowUs: Clock,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get waitingLines(): number {
    return this.waiting.length;
  }

  /** Takes the line unless the queue is full. */
  offer(line: string): boolean {
    this.drainIfDue();
    if (this.waitingBytes >= this.limitBytes) return false;
    this.push(line);
    return true;
  }

  /** Takes the line even past the limit: for the few that the trace cannot be read without. */
  push(line: string): void {
    const bytes = Buffer.from(line);
    this.waiting.push(bytes);
    this.waitingBytes += bytes.length;
    this.drainIfDue();
  }

  close(): void {
    this.drain();
    try {
      this.output.close();
    } catch (error) {
      this.onFailure(error);
    }
  }

  private drainIfDue(): void {
    if (this.waiting.length > 0 && this.nowUs() >= this.retryAtUs) this.drain();
  }

  private drain(): void {
    let finishedLines = 0;
    try {
      while (finishedLines < this.waiting.length) {
        const bytes = this.waiting[finishedLines]!;
        const writtenBytes = this.output.write(bytes);
        if (writtenBytes === 0) throw new Error('no bytes were accepted');
        this.waitingBytes -= writtenBytes;
        // A disk that fills up takes part of a line; the rest must follow it, or the line stays torn.
        if (writtenBytes < bytes.length) this.waiting[finishedLines] = bytes.subarray(writtenBytes);
        else finishedLines++;
      }
    } catch (error) {
      this.retryAtUs = this.nowUs() + RETRY_INTERVAL_US;
      this.onFailure(error);
    }
    this.waiting.splice(0, finishedLines);
  }
}
