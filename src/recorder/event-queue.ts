// Serialises the events of docs/trace-format.md, and counts those dropped when the channel is full. Room is reserved
// for the end of everything that has begun, so a trace with drops is still balanced.
import { TRACE_EVENT, TRACE_VERSION } from '../model/trace-events.ts';
import type { Outcome } from './api.ts';
import type { Channel } from './channel/channel.ts';
import type { Clock } from './clock.ts';
import { phaseCommandLine } from './profiler/commands.ts';
import { sampleProcess } from './profiler/phase-usage.ts';
import { instantLine, MAIN_TID, metadataLine } from './trace-lines.ts';
import { describeError, plainSettings, toJsonNumber } from './values.ts';

/** The bytes reserved for each end event: enough for a phase's, or a span's with its error cut short. */
const CLOSING_BYTES = 160;
const LAST_EVENT_BYTES = 2048;

export interface SpanStart {
  name: string;
  startUs: number;
  step: number | undefined;
}

export type SpanEndArgs = { error?: string; discard?: true };

export class EventQueue {
  private readonly pid = process.pid;
  private reservedBytes = LAST_EVENT_BYTES;
  private droppedEvents = 0;

  constructor(
    private readonly channel: Channel,
    readonly nowUs: Clock,
  ) {}

  header({ host, node, rank, worldSize }: { host: string; node?: string; rank?: number; worldSize?: number }): void {
    this.offer(
      metadataLine(TRACE_EVENT.header, this.pid, { version: TRACE_VERSION, rank, world_size: worldSize, host, node }),
    );
  }

  settings(values: object): void {
    this.offer(metadataLine(TRACE_EVENT.settings, this.pid, plainSettings(values)));
  }

  scalars(step: number, valueByTag: Readonly<Record<string, unknown>>): void {
    if (!Number.isFinite(step)) throw new TypeError('the step of some scalars is not a number');
    const members: string[] = [];
    for (const [tag, value] of Object.entries(valueByTag)) {
      if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean') {
        members.push(`${JSON.stringify(tag)}:${JSON.stringify(toJsonNumber(Number(value)))}`);
      } else if (value !== undefined && value !== null) {
        this.warn(`${JSON.stringify(tag)} is not a number, so it is not logged`);
      }
    }
    if (members.length === 0) return;
    const stamp = this.stamp(this.nowUs(), MAIN_TID);
    this.offer(`{"ph":"C","name":"${TRACE_EVENT.scalars}",${stamp},"step":${step},"args":{${members.join(',')}}},\n`);
  }

  /** False when the span was dropped, in which case it must not be ended. */
  beginSpan(tid: number, { name, startUs, step }: SpanStart, under: readonly string[] | undefined): boolean {
    const args = step === undefined && under === undefined ? undefined : { step, under };
    return this.begin(`{"ph":"B","name":${JSON.stringify(name)},${this.stamp(startUs, tid)}${argsMember(args)}},\n`);
  }

  endSpan(tid: number, atUs: number, endArgs: SpanEndArgs | undefined): void {
    const lineWith = (args: SpanEndArgs | undefined) => `{"ph":"E",${this.stamp(atUs, tid)}${argsMember(args)}},\n`;
    if (!this.finish(lineWith(endArgs))) this.channel.put(lineWith({ error: 'Error' }), 0);
  }

  beginPhase(id: number, tag: string, intervalSec: number): boolean {
    const isKept = this.begin(phaseCommandLine({ id, sample: sampleProcess(), start: { tag, intervalSec } }));
    this.channel.hurry();
    return isKept;
  }

  endPhase(id: number): void {
    this.finish(phaseCommandLine({ id, sample: sampleProcess() }));
    this.channel.hurry();
  }

  end(outcome: Outcome | undefined): void {
    if (!outcome && this.droppedEvents === 0) return;
    const args = { ...(outcome && outcomeArgs(outcome)), dropped_events: this.droppedEvents || undefined };
    this.channel.put(instantLine(TRACE_EVENT.end, this.pid, this.nowUs(), args), 0);
  }

  close(): void {
    this.channel.close();
  }

  drop(eventCount: number): void {
    if (this.droppedEvents === 0) this.warn('events come faster than they can be written, so some are dropped');
    this.droppedEvents += eventCount;
  }

  warn(message: string): void {
    this.channel.warn(message);
  }

  private stamp(atUs: number, tid: number): string {
    return `"ts":${atUs},"pid":${this.pid},"tid":${tid}`;
  }

  private offer(line: string): void {
    if (!this.channel.put(line, this.reservedBytes)) this.drop(1);
  }

  private begin(line: string): boolean {
    const isKept = this.channel.put(line, this.reservedBytes + CLOSING_BYTES);
    if (isKept) this.reservedBytes += CLOSING_BYTES;
    else this.drop(2);
    return isKept;
  }

  private finish(line: string): boolean {
    this.reservedBytes -= CLOSING_BYTES;
    return this.channel.put(line, this.reservedBytes);
  }
}

const argsMember = (args: object | undefined): string => (args ? `,"args":${JSON.stringify(args)}` : '');

function outcomeArgs(outcome: Outcome): object {
  if ('exitCode' in outcome) return { exit_code: outcome.exitCode };
  if ('signal' in outcome) return { signal: outcome.signal };
  return { error: describeError(outcome.error) };
}
