// Spells out the events of docs/trace-format.md, and counts those that a full queue turns away.
import { inspect } from 'node:util';
import { TRACE_EVENT, TRACE_VERSION } from '../model/trace-events.ts';
import type { Clock } from './clock.ts';
import type { WriteQueue } from './write-queue.ts';

export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;
export type Outcome = { exitCode: number } | { signal: string } | { error: unknown };

export interface Identity {
  host: string;
  rank?: number;
  worldSize?: number;
}

export const MAIN_TID = 1;

export class TraceWriter {
  droppedEvents = 0;

  constructor(
    private readonly queue: WriteQueue,
    private readonly pid: number,
    private readonly nowUs: Clock,
  ) {}

  header({ host, rank, worldSize }: Identity): void {
    const args = { version: TRACE_VERSION, rank, world_size: worldSize, host };
    this.queue.push(`[\n${toLine({ ph: 'M', name: TRACE_EVENT.header, pid: this.pid, args })}`);
  }

  settings(args: Attributes): void {
    this.offer({ ph: 'M', name: TRACE_EVENT.settings, pid: this.pid, args });
  }

  scalars(step: number, args: Readonly<Record<string, number>>): void {
    this.offer({ ph: 'C', name: TRACE_EVENT.scalars, ...this.stamp(MAIN_TID), step, args });
  }

  /** False when the event was dropped, in which case the span must not be ended. */
  beginSpan(tid: number, name: string, args: Attributes | undefined): boolean {
    return this.offer({ ph: 'B', name, ...this.stamp(tid), args });
  }

  endSpan(tid: number, error: string | undefined): void {
    this.queue.push(toLine({ ph: 'E', ...this.stamp(tid), args: error === undefined ? undefined : { error } }));
  }

  end(outcome: Outcome): void {
    const args = { ...outcomeArgs(outcome), dropped_events: this.droppedEvents || undefined };
    this.queue.push(toLine({ ph: 'i', name: TRACE_EVENT.end, ...this.stamp(MAIN_TID), args }));
    this.queue.close();
    this.droppedEvents += this.queue.waitingLines;
  }

  private stamp(tid: number) {
    return { ts: this.nowUs(), pid: this.pid, tid };
  }

  private offer(event: object): boolean {
    const taken = this.queue.offer(toLine(event));
    if (!taken) this.droppedEvents++;
    return taken;
  }
}

export function describeError(error: unknown): string {
  // Unlike String(), inspect copes with any thrown value.
  return error instanceof Error
    ? `${error.name}: ${error.message}`
    : typeof error === 'string'
      ? error
      : inspect(error);
}

function outcomeArgs(outcome: Outcome): Attributes {
  if ('exitCode' in outcome) return { exit_code: outcome.exitCode };
  if ('signal' in outcome) return { signal: outcome.signal };
  return { error: describeError(outcome.error) };
}

function toLine(event: object): string {
  return `${JSON.stringify(event, spellNonFinite)},\n`;
}

/** JSON would turn a diverged loss into null. */
function spellNonFinite(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}
