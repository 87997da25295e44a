// The meaning of Chrome trace events: `B`, `E` and `X` spans, and what our own recorders add.

import type { Sink } from '../../../model/sink.ts';
import type { GcPause } from '../../../model/stacks.ts';
import { TRACE_EVENT } from '../../../model/trace-events.ts';
import { asFinite, asNumber, asObject, asString, type JsonObject, parseJson } from '../../framing/json.ts';
import { UNNAMED } from '../common.ts';
import { clockFrom, NO_TIME } from './clock.ts';
import { CompleteSpans } from './complete-spans.ts';
import { ABSENT, type PlainEvent } from './plain-event.ts';
import { readGcPause, readRecorderEvent, secOf, spanPathOf } from './recorder-events.ts';
import type { EventHandler } from './scanner.ts';
import { type Doubt, ThreadStack } from './thread-stack.ts';

/** Threads with a `B` span open at once. */
const THREADS_PER_FILE = 4096;
/** Past this many threads, an idle one is forgotten, along with the paths that would repair its stack after damage. */
const REMEMBERED_THREADS = 64;

export class ChromeEvents implements EventHandler {
  private readonly threads = new Map<string, ThreadStack>();
  private readonly complete: CompleteSpans;
  private readonly gcPauses: GcPause[] = [];
  private clock = clockFrom(0);
  /** Damage is passed to every thread's stack, so consecutive damage is passed on only once. */
  private doubt?: Doubt;
  private lastThread = { pid: ABSENT, tid: ABSENT, key: '' };

  constructor(private readonly sink: Sink) {
    this.complete = new CompleteSpans(sink);
  }

  event(event: JsonObject, offset: number): void {
    const { ph: kind, name } = event;
    this.doubt = undefined;
    if (kind === 'B' || kind === 'E') this.beginOrEnd(event, offset);
    else if (kind === 'X') this.completeSpan(event, offset);
    else if (kind === 'C' && name === TRACE_EVENT.scalars) this.scalars(event);
    else if (kind === 'i' && name === TRACE_EVENT.garbage) readGcPause(this.sink, event, this.gcPauses);
    else if (kind === 'M' || kind === 'i') readRecorderEvent(this.sink, event, offset);
  }

  plainEvent({ isBegin, name, micros, pid, tid, step }: PlainEvent, offset: number): void {
    this.doubt = undefined;
    if (pid !== this.lastThread.pid || tid !== this.lastThread.tid)
      this.lastThread = { pid, tid, key: threadKey({ pid, tid }) };
    if (isBegin) this.begin(this.lastThread.key, name, micros, step === ABSENT ? undefined : { step }, offset);
    else this.end(this.lastThread.key, micros);
  }

  lost(remains: string): void {
    const kind = memberIn(remains, 'ph');
    if (kind === 'B' || kind === 'E') {
      const [pid, tid] = [memberIn(remains, 'pid'), memberIn(remains, 'tid')];
      const only = this.threads.size === 1 ? [...this.threads.values()][0] : undefined;
      const thread = tid === undefined ? only : this.threads.get(threadKey({ pid, tid }));
      const name = asString(memberIn(remains, 'name'));
      if (thread && kind === 'E') thread.loseEnd();
      else if (thread && name !== undefined) thread.loseBegin(name);
      else this.suspectAll('grave');
    } else if (kind === undefined) {
      this.suspectAll(/^\{|\0|"(?:ts|pid|tid)"/.test(remains) ? 'grave' : 'slight');
    }
  }

  baseTime(nanoseconds: number): void {
    this.clock = clockFrom(nanoseconds);
  }

  distributedInfo({ rank, world_size }: JsonObject): void {
    this.sink.facts({ rank: asFinite(rank), worldSize: asFinite(world_size) });
  }

  settle(): void {
    this.complete.show(this.clock);
  }

  private suspectAll(doubt: Doubt): void {
    if (this.doubt === 'grave' || this.doubt === doubt) return;
    this.doubt = doubt;
    for (const thread of this.threads.values()) thread.suspect(doubt);
  }

  private beginOrEnd(event: JsonObject, offset: number): void {
    const key = threadKey(event);
    const micros = asFinite(event.ts);
    const known = this.threads.get(key);
    if (micros === undefined) {
      this.sink.problem(NO_TIME, offset);
      if (event.ph === 'E') known?.loseEnd();
      else known?.suspect('slight');
      return;
    }
    const args = asObject(event.args);
    if (event.ph === 'E') this.end(key, args.discard === true ? Number.NaN : micros, asString(args.error));
    else this.begin(key, nameOf(event), micros, event.args ? args : undefined, offset);
  }

  private begin(key: string, name: string, micros: number, args: JsonObject | undefined, offset: number): void {
    let thread = this.threads.get(key);
    if (!thread && this.threads.size >= THREADS_PER_FILE) {
      this.sink.problem(`more than ${THREADS_PER_FILE} threads have a span open: this one is skipped`, offset);
      return;
    }
    if (!thread) {
      thread = new ThreadStack(spanPathOf(this.sink, args?.under) ?? this.sink.spans);
      this.threads.set(key, thread);
    }
    const isInOrder = thread.begin(name, micros, this.clock(micros), asFinite(args?.step));
    if (args) thread.describe(args);
    if (!isInOrder) this.sink.problem('a step begins before the last one ended, so an event is missing', offset);
  }

  private end(key: string, micros: number, error?: string): void {
    const thread = this.threads.get(key);
    thread?.end(micros, error);
    if (thread?.isEmpty && this.threads.size > REMEMBERED_THREADS) this.threads.delete(key);
  }

  private completeSpan(event: JsonObject, offset: number): void {
    const [startMicros, durationMicros = -1] = [asFinite(event.ts), asFinite(event.dur)];
    // Chrome leaves `dur` out of a span that had not ended.
    if (startMicros !== undefined && event.dur === undefined) return;
    if (startMicros === undefined || durationMicros < 0) {
      this.sink.problem(NO_TIME, offset);
      return;
    }
    const key = threadKey(event);
    const above = this.threads.get(key)?.nodeAt(startMicros).names ?? [];
    const args = asObject(event.args);
    const [lane, name] = [key + above.join('\0'), nameOf(event)];
    const [step, error] = [asFinite(args.step), asString(args.error)];
    this.complete.add({ lane, above, name, startMicros, durationMicros, step, error, attributes: args }, offset);
  }

  private scalars(event: JsonObject): void {
    const wallSec = secOf(event) ?? Number.NaN;
    for (const [tag, logged] of Object.entries(asObject(event.args))) {
      const value = asNumber(logged);
      if (value !== undefined) this.sink.series(tag).append(asFinite(event.step) ?? 0, wallSec, value);
    }
  }
}

const nameOf = ({ name }: JsonObject): string => asString(name) ?? UNNAMED;

const threadKey = ({ pid, tid }: JsonObject): string =>
  typeof pid === 'number' && typeof tid === 'number' ? `${pid} ${tid}` : JSON.stringify([pid, tid]);

/** A member of an event that cannot be parsed, if all of its value is there. */
function memberIn(remains: string, name: string): unknown {
  const value = new RegExp(`"${name}": ?("[^"]*"|\\d+(?=,))`).exec(remains)?.[1];
  return value === undefined ? undefined : parseJson(value);
}
