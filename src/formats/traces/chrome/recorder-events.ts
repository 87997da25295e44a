// The events that our recorders add to a trace, besides scalars. docs/trace-format.md is the contract.

import type { Frame, Incident } from '../../../model/incident.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { MeanAndMax } from '../../../model/phase.ts';
import type { LoggedOutcome, Sink, SpanPath } from '../../../model/sink.ts';
import { DEVICE_SPAN } from '../../../model/span-names.ts';
import type { GcPause } from '../../../model/stacks.ts';
import { TRACE_EVENT, TRACE_VERSION } from '../../../model/trace-events.ts';
import { MOST_FRAMES } from '../../framing/frames.ts';
import { asFinite, asObject, asString, isObject, type JsonObject } from '../../framing/json.ts';
import { flattenSettings } from '../../framing/settings.ts';
import { MICROSECONDS, UNNAMED } from '../common.ts';

const MOST_SAMPLED_LINES = 100;
const KEPT_GC_PAUSES = 2000;
const MOST_GAPS = 32;
const LONGEST_NAME = 500;

type Reader = (sink: Sink, args: JsonObject, event: JsonObject, offset: number) => void;

const READERS = new Map<unknown, Reader>([
  [TRACE_EVENT.header, readHeader],
  [TRACE_EVENT.settings, (sink, args) => sink.settings(flattenSettings(args))],
  [TRACE_EVENT.gaps, readGaps],
  [TRACE_EVENT.end, readEnd],
  [TRACE_EVENT.stack, readStack],
  [TRACE_EVENT.samples, readSamples],
  [TRACE_EVENT.phase, readPhase],
  [TRACE_EVENT.device, readDeviceTime],
  [TRACE_EVENT.folded, readFolded],
]);

export function readRecorderEvent(sink: Sink, event: JsonObject, offset: number): void {
  READERS.get(event.name)?.(sink, asObject(event.args), event, offset);
}

function readHeader(
  sink: Sink,
  { version, rank, world_size, host, node, clock }: JsonObject,
  { pid }: JsonObject,
  offset: number,
): void {
  sink.facts({ rank: asFinite(rank), worldSize: asFinite(world_size), host: asString(host), pid: asFinite(pid) });
  if (typeof node === 'string') sink.facts({ node });
  if (clock === 'host') sink.facts({ isHostTime: true });
  if ((asFinite(version) ?? 0) > TRACE_VERSION) {
    sink.problem(`trace version ${version} is newer than this trainwatch, so some of it may be missed`, offset);
  }
}

function readGaps(sink: Sink, args: JsonObject): void {
  const gaps = Object.entries(args).flatMap(([what, reason]) =>
    typeof reason === 'string' ? { what: what.slice(0, LONGEST_NAME), reason: reason.slice(0, LONGEST_NAME) } : [],
  );
  sink.facts({ gaps: gaps.slice(0, MOST_GAPS) });
}

function readEnd(sink: Sink, args: JsonObject, event: JsonObject, offset: number): void {
  const isOnlyDrops =
    args.exit_code === undefined && args.signal === undefined && args.error === undefined && 'dropped_events' in args;
  if (!isOnlyDrops) sink.facts({ outcome: outcomeOf(args, secOf(event)) });
  const dropped = asFinite(args.dropped_events) ?? 0;
  if (dropped > 0)
    sink.problem(`the recorder could not keep up and dropped ${dropped} events, so counts are too low`, offset);
}

function outcomeOf(args: JsonObject, endedSec: number | undefined): LoggedOutcome {
  const { exit_code, signal, error, frames, failed_rank } = args;
  const exitCode = asFinite(exit_code) ?? 0;
  const killed = asString(signal) && `killed by ${signal}`;
  const raised = asString(error);
  const text = raised ?? killed ?? (exitCode === 0 ? undefined : `exit code ${exitCode}`);
  if (text === undefined) return { state: 'finished', endedSec };
  const incident: Incident = { kind: raised === undefined ? 'exit' : 'exception', text, wallSec: endedSec };
  if (frames !== undefined) incident.frames = framesOf(frames);
  const rank = asFinite(failed_rank);
  if (rank !== undefined) Object.assign(incident, { rank, isFirstSeen: true });
  return { state: 'failed', endedSec, incidents: [incident] };
}

function framesOf(list: unknown): Frame[] {
  return (Array.isArray(list) ? list.slice(0, MOST_FRAMES) : []).map(asObject).flatMap((frame) => {
    const [file, line, name = ''] = [asString(frame.file), asFinite(frame.line), asString(frame.function)];
    if (file === undefined || line === undefined) return [];
    return { file: file.slice(-LONGEST_NAME), line, function: name.slice(0, LONGEST_NAME) };
  });
}

function readStack(sink: Sink, args: JsonObject, event: JsonObject): void {
  const [frames, recordedSec] = [framesOf(args.frames), secOf(event)];
  const sinceSec = recordedSec === undefined ? undefined : recordedSec - (asFinite(args.there_sec) ?? 0);
  const { name, group, sequence } = asObject(args.collective);
  const collective =
    typeof name === 'string'
      ? { name: name.slice(0, LONGEST_NAME), group: asString(group), sequence: asFinite(sequence) }
      : undefined;
  sink.facts({ stack: frames.length > 0 ? { frames, recordedSec, sinceSec, collective } : undefined });
}

function readSamples(sink: Sink, args: JsonObject): void {
  const lines = (Array.isArray(args.lines) ? args.lines.slice(0, MOST_SAMPLED_LINES) : [])
    .map(asObject)
    .map(({ count, frames }) => ({ count: asFinite(count) ?? 0, frames: framesOf(frames) }))
    .filter(({ count, frames }) => count > 0 && frames.length > 0);
  const listed = lines.reduce((total, { count }) => total + count, 0);
  sink.facts({ samples: { total: Math.max(listed, asFinite(args.total) ?? 0), lines } });
}

/** Adds to `pauses`, which holds the file's newest. */
export function readGcPause(sink: Sink, event: JsonObject, pauses: GcPause[]): void {
  const [startSec, micros = 0] = [secOf(event), asFinite(asObject(event.args).dur)];
  if (startSec === undefined || micros <= 0) return;
  if (pauses.length >= 2 * KEPT_GC_PAUSES) pauses.splice(0, KEPT_GC_PAUSES);
  pauses.push({ startSec, durationSec: micros / MICROSECONDS });
  sink.facts({ gcPauses: pauses });
}

export function secOf({ ts }: JsonObject): number | undefined {
  const micros = asFinite(ts);
  return micros === undefined ? undefined : micros / MICROSECONDS;
}

function readPhase(sink: Sink, args: JsonObject, event: JsonObject): void {
  const usage = (figures: unknown): MeanAndMax | undefined =>
    isObject(figures) ? { mean: asFinite(figures.mean), max: asFinite(figures.max) } : undefined;
  sink.phase({
    tag: asString(args.tag) ?? UNNAMED,
    index: asFinite(args.index) ?? 0,
    recordedSec: secOf(event),
    isOpen: args.open === true,
    durationSec: asFinite(args.duration_sec),
    cpuPercent: usage(args.cpu_percent),
    memoryBytes: usage(args.memory_bytes),
    gpuMemoryBytes: usage(args.gpu_memory_bytes),
  });
}

function readDeviceTime(sink: Sink, { path, dur }: JsonObject, { ts }: JsonObject): void {
  const [startMicros, durationMicros] = [asFinite(ts), asFinite(dur)];
  if (startMicros === undefined || durationMicros === undefined) return;
  spanPathOf(sink, path)
    ?.child(DEVICE_SPAN)
    .add(startMicros / MICROSECONDS, durationMicros / MICROSECONDS);
}

function readFolded(sink: Sink, args: JsonObject, _: JsonObject, offset: number): void {
  const [count, firstTs, total, min, max, squares] = ['count', 'first_ts', 'total', 'min', 'max', 'squares'].map(
    (name) => asFinite(args[name]) ?? Number.NaN,
  ) as [number, number, number, number, number, number];
  const path =
    count > 0 && Number.isFinite(firstTs + total + min + max + squares) ? spanPathOf(sink, args.path) : undefined;
  if (!path) sink.problem('the totals of some earlier spans cannot be read', offset);
  path?.addFolded({
    count,
    errors: asFinite(args.errors) ?? 0,
    firstStartSec: firstTs / MICROSECONDS,
    totalSec: total / MICROSECONDS,
    minSec: min / MICROSECONDS,
    maxSec: max / MICROSECONDS,
    squaresSec: squares / MICROSECONDS ** 2,
  });
}

export function spanPathOf(sink: Sink, names: unknown): SpanPath | undefined {
  const isPath =
    Array.isArray(names) &&
    names.length > 0 &&
    names.length <= LIMITS.nesting &&
    names.every((name) => typeof name === 'string');
  return isPath ? (names as string[]).reduce((path, name) => path.child(name), sink.spans) : undefined;
}
