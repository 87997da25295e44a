// The meaning of Chrome trace events: `B` and `E` spans, and what our own recorders add.
import { LIMITS } from '../../../model/limits.ts';
import type { OpenSpan, Outcome, Sink, SpanPath } from '../../../model/sink.ts';
import { TRACE_EVENT, TRACE_VERSION } from '../../../model/trace-events.ts';
import { asFinite, asNumber, asObject, asString, type JsonObject } from '../../framing/json.ts';
import { flattenSettings } from '../../framing/settings.ts';

const MICROSECONDS = 1e6;

interface Begun {
  path: SpanPath;
  span: OpenSpan;
  startMicros: number;
}

export class ChromeEvents {
  private readonly stacks = new Map<string, Begun[]>();
  private depthSkipped = 0;

  constructor(private readonly sink: Sink) {}

  take(event: JsonObject, offset: number): void {
    const { ph: kind, name } = event;
    const args = asObject(event.args);
    if (kind === 'B' || kind === 'E') this.spanEdge(event, offset);
    else if (kind === 'C' && name === TRACE_EVENT.scalars) this.scalars(event);
    else if (kind === 'M' && name === TRACE_EVENT.header) this.header(event, offset);
    else if (kind === 'M' && name === TRACE_EVENT.settings) this.sink.settings(flattenSettings(args));
    else if (kind === 'i' && name === TRACE_EVENT.end) this.sink.facts({ outcome: outcomeOf(args) });
  }

  private spanEdge(event: JsonObject, offset: number): void {
    const micros = asFinite(event.ts);
    if (micros === undefined) {
      this.sink.problem('a span event without a time', offset);
      return;
    }
    const thread = JSON.stringify([event.pid, event.tid]);
    const stack = this.stacks.get(thread) ?? [];
    const args = asObject(event.args);
    if (event.ph === 'B') this.begin(stack, asString(event.name) ?? '(unnamed)', micros, asFinite(args.step));
    else this.end(stack, micros, asString(args.error));
    if (stack.length > 0) this.stacks.set(thread, stack);
    else this.stacks.delete(thread);
  }

  private begin(stack: Begun[], name: string, startMicros: number, step?: number): void {
    if (stack.length > LIMITS.nesting) {
      this.depthSkipped++;
      return;
    }
    const path = (stack.at(-1)?.path ?? this.sink.spans).child(name);
    stack.push({ path, span: path.open(startMicros / MICROSECONDS, step), startMicros });
  }

  private end(stack: Begun[], micros: number, error?: string): void {
    if (stack.length > LIMITS.nesting && this.depthSkipped > 0) {
      this.depthSkipped--;
      return;
    }
    const begun = stack.pop();
    begun?.span.close((micros - begun.startMicros) / MICROSECONDS);
    if (error !== undefined) begun?.path.fail(error);
  }

  private scalars(event: JsonObject): void {
    const wallSec = (asFinite(event.ts) ?? Number.NaN) / MICROSECONDS;
    for (const [tag, logged] of Object.entries(asObject(event.args))) {
      const value = asNumber(logged);
      if (value !== undefined) this.sink.series(tag).append(asFinite(event.step) ?? 0, wallSec, value);
    }
  }

  private header(event: JsonObject, offset: number): void {
    const { version, rank, world_size, host } = asObject(event.args);
    const pid = asFinite(event.pid);
    this.sink.facts({ rank: asFinite(rank), worldSize: asFinite(world_size), host: asString(host), pid });
    if ((asFinite(version) ?? 0) > TRACE_VERSION) {
      this.sink.problem(`trace version ${version} is newer than this trainwatch, so some of it may be missed`, offset);
    }
  }
}

function outcomeOf({ exit_code, signal, error }: JsonObject): Outcome {
  const exitCode = asFinite(exit_code) ?? 0;
  const killed = asString(signal) && `killed by ${signal}`;
  const cause = asString(error) ?? killed ?? (exitCode === 0 ? undefined : `exit code ${exitCode}`);
  return cause === undefined ? { state: 'finished' } : { state: 'failed', cause };
}
