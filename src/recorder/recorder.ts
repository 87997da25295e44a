// Records a job's spans and scalars into a trace file of its own. Failed IO costs one warning, never an exception.
import { AsyncLocalStorage } from 'node:async_hooks';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { type Clock, monotonicEpochUs } from './clock.ts';
import { type Span, SpanStacks } from './span-stacks.ts';
import { TraceFile, type TraceOutput } from './trace-file.ts';
import { type Attributes, describeError, type Outcome, TraceWriter } from './trace-writer.ts';
import { WriteQueue } from './write-queue.ts';

export interface RecorderOptions {
  rank?: number;
  worldSize?: number;
  /** How much is held in memory while writes fail. Events past it are dropped and counted. */
  queueLimitBytes?: number;
  /** Replaces the file in the log directory. */
  output?: TraceOutput;
  nowUs?: Clock;
  /** Replaces stderr. */
  warn?: (message: string) => void;
}

const DEFAULT_QUEUE_LIMIT_BYTES = 1024 * 1024;

export class Recorder {
  private readonly writer: TraceWriter;
  private readonly spans: SpanStacks;
  private readonly currentSpan = new AsyncLocalStorage<Span>();
  private ended = false;

  constructor(logdir: string, options: RecorderOptions = {}) {
    const { rank, worldSize, nowUs = monotonicEpochUs, warn = console.error } = options;
    const host = hostname();
    const stem = `${Math.floor(nowUs() / 1e6)}.${host.replace(/[^\w-]/g, '_')}.${process.pid}`;
    const output = options.output ?? new TraceFile(resolve(logdir), stem);

    let warned = false;
    const queue = new WriteQueue(output, options.queueLimitBytes ?? DEFAULT_QUEUE_LIMIT_BYTES, nowUs, (error) => {
      if (warned) return;
      warned = true;
      warn(`trainwatch: cannot write the trace in ${logdir} (${describeError(error)}). The job goes on.`);
    });
    this.writer = new TraceWriter(queue, process.pid, nowUs);
    this.spans = new SpanStacks(this.writer);
    this.writer.header({ host, rank, worldSize });
  }

  /** Events that will never reach the file. */
  get droppedEvents(): number {
    return this.writer.droppedEvents;
  }

  /** Hyperparameters. `total_steps` gives the dashboard its progress bar. */
  settings(values: Attributes): void {
    if (!this.ended) this.writer.settings(values);
  }

  scalars(step: number, valueByTag: Readonly<Record<string, number>>): void {
    if (!this.ended) this.writer.scalars(step, valueByTag);
  }

  /** Runs `work` in a span that lasts until it returns or its promise settles. Results and errors pass through. */
  span<T>(name: string, work: () => T, args?: Attributes): T {
    if (this.ended) return work();
    const span = this.spans.begin(name, args, this.currentSpan.getStore());
    const succeed = <R>(result: R): R => {
      this.spans.finish(span);
      return result;
    };
    const fail = (error: unknown): never => {
      this.spans.finish(span, describeError(error));
      throw error;
    };
    try {
      const result = this.currentSpan.run(span, work);
      return result instanceof Promise ? (result.then(succeed, fail) as T) : succeed(result);
    } catch (error) {
      return fail(error);
    }
  }

  /** Closes the open spans, records how the job ended and closes the file. Nothing is recorded after it. */
  end(outcome: Outcome = { exitCode: 0 }): void {
    if (this.ended) return;
    this.ended = true;
    this.spans.finishAll();
    this.writer.end(outcome);
  }
}
