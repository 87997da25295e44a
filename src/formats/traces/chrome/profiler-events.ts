// What is kept of a torch.profiler trace: its annotations. Nothing but problems reaches the sink before `settle`.

import type { LogFacts, Sink } from '../../../model/sink.ts';
import { asFinite, asString, type JsonObject } from '../../framing/json.ts';
import { UNNAMED } from '../common.ts';
import { clockFrom, NO_TIME } from './clock.ts';
import { CompleteSpans } from './complete-spans.ts';
import type { EventHandler } from './scanner.ts';

const CATEGORY = 'user_annotation';
const STEP = /^ProfilerStep#(\d+)$/;
const UNNEEDED = /"cat": ?"(?!user_annotation")\w+"|"ph": ?"M"/;

export class ProfilerEvents implements EventHandler {
  readonly marker = Buffer.from(CATEGORY);
  private readonly spans: CompleteSpans;
  private readonly facts: LogFacts = {};
  /** Older versions have no base, and count from the epoch. Some put the base after the events. */
  private clock = clockFrom(0);

  constructor(private readonly sink: Sink) {
    this.spans = new CompleteSpans(sink);
  }

  event({ ph, cat, name, ts, dur, pid, tid }: JsonObject, offset: number): void {
    if (ph !== 'X' || cat !== CATEGORY) return;
    const [startMicros, durationMicros = -1] = [asFinite(ts), asFinite(dur)];
    if (startMicros === undefined || durationMicros < 0) {
      this.sink.problem(NO_TIME, offset);
      return;
    }
    const written = asString(name) ?? UNNAMED;
    const step = STEP.exec(written)?.[1];
    const named = step === undefined ? { name: written } : { name: 'ProfilerStep*', step: Number(step) };
    this.spans.add({ lane: JSON.stringify([pid, tid]), above: [], startMicros, durationMicros, ...named }, offset);
  }

  /** Kineto does not escape the names of Python frames and threads, so a healthy trace can be invalid JSON. */
  isUnneeded(remains: string): boolean {
    return UNNEEDED.test(remains) || remains.includes('"thread_name"');
  }

  baseTime(nanoseconds: number): void {
    this.clock = clockFrom(nanoseconds);
  }

  distributedInfo({ rank, world_size }: JsonObject): void {
    Object.assign(this.facts, { rank: asFinite(rank), worldSize: asFinite(world_size) });
  }

  settle(): void {
    this.sink.facts(this.facts);
    this.spans.show(this.clock);
  }
}
