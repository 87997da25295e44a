// The meaning of OpenTelemetry spans, whichever exporter wrote them.

import type { LogFacts, Sink } from '../../../model/sink.ts';
import { asFinite, asString, type JsonObject } from '../../framing/json.ts';
import { NANOSECONDS, UNNAMED } from '../common.ts';
import { ParentLinks } from '../parent-links.ts';

const STEP_ATTRIBUTES = ['', 'train.', 'training.', 'trainer.'].flatMap((prefix) =>
  ['step', 'global_step', 'iteration', 'current_iteration'].map((name) => prefix + name),
);
const TOTAL_ATTRIBUTES = ['total_steps', 'max_steps'];

export interface OtelSpan {
  traceId?: string;
  spanId?: string;
  parentId?: string;
  name?: string;
  startNs?: bigint;
  endNs?: bigint;
  attributes: JsonObject;
  error?: string;
}

export class OtelSpans {
  private readonly links: ParentLinks;
  private writer?: LogFacts;

  constructor(private readonly sink: Sink) {
    this.links = new ParentLinks(sink);
  }

  take({ traceId, spanId, parentId, name, startNs, endNs, attributes, error }: OtelSpan, offset: number): void {
    if (!spanId || !startNs || !endNs || endNs < startNs) {
      this.sink.problem(spanId ? 'a span without a valid start and end' : 'a span without an id', offset);
      return;
    }
    // Hex comes in either case, and some writers write "no parent" as zeros.
    const keyOf = (id: string): string => `${traceId} ${id}`.toLowerCase();
    const parentKey = parentId && !/^(?:0x)?0+$/.test(parentId) ? keyOf(parentId) : undefined;
    const startSec = Number(startNs) / NANOSECONDS;
    const span = { id: keyOf(spanId), parentId: parentKey, name: name || UNNAMED, startSec };
    const path = this.links.place(span, offset);
    path?.add(startSec, Number(endNs - startNs) / NANOSECONDS, firstNumber(attributes, STEP_ATTRIBUTES));
    path?.describe(attributes);
    if (error !== undefined) path?.fail(error);
    const totalSteps = firstNumber(attributes, TOTAL_ATTRIBUTES) ?? 0;
    if (totalSteps > 0) this.sink.facts({ totalSteps });
  }

  /** A collector puts many processes in one file, so only what they all agree on is a fact of the file. */
  resource(attributes: JsonObject): void {
    const stated = {
      host: asString(attributes['host.name']),
      pid: asCount(attributes['process.pid']),
      rank: asCount(attributes.rank),
      worldSize: asCount(attributes.world_size),
    };
    const known = this.writer ?? stated;
    const agreed = <Name extends keyof typeof stated>(name: Name) =>
      known[name] === stated[name] ? stated[name] : undefined;
    this.writer = { host: agreed('host'), pid: agreed('pid'), rank: agreed('rank'), worldSize: agreed('worldSize') };
    this.sink.facts(this.writer);
  }
}

/** For a failed span whose status has no text. `exception` holds the attributes of its event of that name. */
export function describeException(exception: JsonObject): string {
  const parts = [asString(exception['exception.type']), asString(exception['exception.message'])];
  return parts.filter(Boolean).join(': ') || 'an error';
}

function firstNumber(attributes: JsonObject, names: readonly string[]): number | undefined {
  for (const name of names) if (asFinite(attributes[name]) !== undefined) return attributes[name] as number;
  return undefined;
}

/** OTEL_RESOURCE_ATTRIBUTES makes every value a string. */
function asCount(value: unknown): number | undefined {
  return typeof value === 'string' && /^\d{1,15}$/.test(value) ? Number(value) : asFinite(value);
}
