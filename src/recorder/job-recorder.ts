// The job's side of recording. It only ever appends to a bounded queue, and a fault of its own is one warning.
import { AsyncLocalStorage } from 'node:async_hooks';
import { isPromise } from 'node:util/types';
import type { OpenPhase, OpenSpan, Outcome, PhaseOptions, Recorder, SpanOptions } from './api.ts';
import type { EventQueue } from './event-queue.ts';
import { type Span, SpanTree } from './span-tree.ts';
import { describeError, nameOf } from './values.ts';

const DEFAULT_INTERVAL_SEC = 0.1;

type Failure = { error: unknown };

export class JobRecorder implements Recorder {
  private readonly spans: SpanTree;
  private readonly scope = new AsyncLocalStorage<Span>();
  private readonly openPhases = new Set<number>();
  private phaseCount = 0;
  private hasEnded = false;

  constructor(
    private readonly events: EventQueue,
    private readonly onEnd?: () => void,
  ) {
    this.spans = new SpanTree(events);
  }

  span<T>(name: string, work: () => T, options?: SpanOptions): T {
    const span = this.safely(() => this.spans.begin(nameOf(name), options?.step, this.scope.getStore()));
    if (!span) return work();
    return whenSettled(
      () => this.scope.run(span, work),
      (failure) => this.endSpan(span, failure),
    );
  }

  startSpan(name: string, options?: SpanOptions): OpenSpan {
    const span = this.safely(() => this.spans.enter(nameOf(name), options?.step, this.scope.getStore()));
    return {
      end: (error) => span && this.endSpan(span, error === undefined || error === null ? undefined : { error }),
      discard: () => span && this.safely(() => this.spans.end(span, { discard: true })),
    };
  }

  phase<T>(name: string, work: () => T, options?: PhaseOptions): T {
    return whenSettled(work, this.startPhase(name, options).end);
  }

  startPhase(name: string, options?: PhaseOptions): OpenPhase {
    const id = this.phaseCount++;
    this.safely(() => {
      const intervalSec = options?.intervalSec ?? DEFAULT_INTERVAL_SEC;
      if (!Number.isFinite(intervalSec)) throw new TypeError(`the interval of phase ${name} is not a number`);
      if (this.events.beginPhase(id, nameOf(name), intervalSec)) this.openPhases.add(id);
    });
    return { end: () => void this.safely(() => this.openPhases.delete(id) && this.events.endPhase(id)) };
  }

  scalars(step: number, valueByTag: Readonly<Record<string, number | undefined>>): void {
    this.safely(() => this.events.scalars(step, valueByTag));
  }

  settings(values: object): void {
    this.safely(() => this.events.settings(values));
  }

  end(outcome: Outcome = { exitCode: 0 }): void {
    this.finish(outcome);
  }

  /** Without an outcome, the trace does not say how the job ended. */
  finish(outcome: Outcome | undefined): void {
    this.safely(() => {
      this.spans.endAll();
      for (const id of this.openPhases) this.events.endPhase(id);
      this.events.end(outcome);
    });
    this.safely(() => {
      this.hasEnded = true;
      // An enabled AsyncLocalStorage slows every promise of the job.
      this.scope.disable();
      this.onEnd?.();
      this.events.close();
    });
  }

  private endSpan(span: Span, failure: Failure | undefined): void {
    this.safely(() => this.spans.end(span, failure && { error: describeError(failure.error) }));
  }

  private safely<T>(record: () => T): T | undefined {
    try {
      return this.hasEnded ? undefined : record();
    } catch (error) {
      this.events.warn(`something could not be recorded: ${describeError(error)}`);
      return undefined;
    }
  }
}

/** Calls `onSettled` once `work` has returned, thrown or settled its promise, and passes on what came of it. */
function whenSettled<T>(work: () => T, onSettled: (failure?: Failure) => void): T {
  const succeed = <Result>(result: Result): Result => {
    onSettled();
    return result;
  };
  const fail = (error: unknown): never => {
    onSettled({ error });
    throw error;
  };
  try {
    const result = work();
    return isPromise(result) ? (result.then(succeed, fail) as T) : succeed(result);
  } catch (error) {
    return fail(error);
  }
}
