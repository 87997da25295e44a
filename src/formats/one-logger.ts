// NVIDIA nv-one-logger's FileExporter: JSON lines of span starts and stops, and events that hold metrics.

import type { Format } from '../model/format.ts';
import { PREFERENCE } from '../model/format-traits.ts';
import { LIMITS } from '../model/limits.ts';
import { failedWith, type OpenSpan, type Sink, type SpanPath } from '../model/sink.ts';
import { SPAN } from '../model/span-names.ts';
import { asFinite, asObject, asString, type JsonObject } from './framing/json.ts';
import { headRecords, jsonLinesDecoder } from './framing/json-lines.ts';
import { flattenSettings } from './framing/settings.ts';

const RECORD_TYPES = ['start', 'stop', 'complete', 'event', 'application_error', 'telemetry_data_error'];
const AXES = ['timestamp_msec', 'current_iteration'];

export const oneLogger: Format = {
  name: 'one-logger',
  traits: { preference: PREFERENCE.telemetry, finishesOnError: true },
  sniff: (_, head) =>
    headRecords(head).some(
      (record) => RECORD_TYPES.includes(record.type as string) && 'count' in record && 'pid' in record,
    ),
  open(sink) {
    const trace = new OneLoggerTrace(sink);
    return jsonLinesDecoder(sink, (record, offset) => trace.take(record, offset));
  },
};

interface Started {
  id: unknown;
  name: string;
  path: SpanPath;
  span: OpenSpan;
  startSec: number;
  iteration?: number;
}

const attributesOf = (holder: unknown): JsonObject => asObject(asObject(holder).attributes);
const timeOf = (event: unknown): number => (asFinite(attributesOf(event).timestamp_msec) ?? Number.NaN) / 1000;

class OneLoggerTrace {
  /** Records name no parent, so a span's parent is the latest span that has started and not stopped. */
  private readonly stack: Started[] = [];
  private nextIteration = 0;
  private stepsDone = 0;
  private failure?: string;
  private stepsBegunAtFailure = 0;
  /** Records are numbered by `count`, so a gap shows that one is lost. */
  private lastCount = Infinity;
  private hasLostRecord = false;

  constructor(private readonly sink: Sink) {}

  take(record: JsonObject, offset: number): void {
    const { type } = record;
    const count = asFinite(record.count) ?? this.lastCount + 1;
    this.hasLostRecord ||= count > this.lastCount + 1;
    this.lastCount = count;
    if (type === 'start' || type === 'complete') this.start(record, offset);
    if (type === 'stop' || type === 'complete') this.stop(record, offset);
    if (type === 'event') this.event(record, offset);
    if (type === 'application_error') this.error(record);
    if (type === 'telemetry_data_error') {
      this.sink.problem(`the job's logger failed: ${asString(attributesOf(record.error).error_message)}`, offset);
    }
  }

  private start(record: JsonObject, offset: number): void {
    const name = asString(record.name);
    if (name === undefined || this.stack.length > LIMITS.nesting) {
      if (name === undefined) this.sink.problem('a span without a name', offset);
      return;
    }
    const attributes = attributesOf(record);
    if (name === SPAN.trainingLoop) {
      this.nextIteration = asFinite(attributes.train_iterations_start) ?? 0;
      this.noteTarget(attributes);
    }
    const path = (this.stack.at(-1)?.path ?? this.sink.spans).child(name);
    path.describe(attributes);
    const startSec = timeOf(record.start_event);
    const span = path.open(startSec, name === SPAN.trainingStep ? this.nextIteration++ : undefined);
    this.stack.push({ id: record.id, name, path, span, startSec, iteration: asFinite(attributes.current_iteration) });
  }

  private stop(record: JsonObject, offset: number): void {
    const at = this.stack.findLastIndex(({ id }) => id === record.id);
    if (at < 0) return;
    const { name, span, startSec } = this.stack.splice(at, 1)[0]!;
    const durationMs = asFinite(attributesOf(record).duration_msec);
    const durationSec = durationMs === undefined ? timeOf(record.stop_event) - startSec : durationMs / 1000;
    if (Number.isNaN(durationSec)) this.sink.problem('a span without a duration', offset);
    span.close(durationSec);
    if (name === SPAN.trainingStep) this.noteProgress(this.nextIteration);
    if (name === SPAN.application && this.failure === undefined) this.sink.facts({ outcome: { state: 'finished' } });
  }

  private event(record: JsonObject, offset: number): void {
    const name = asString(asObject(record.event).name) ?? 'event';
    const attributes = attributesOf(record.event);
    if (name === 'one_logger_initialization') {
      const [rank, worldSize] = [asFinite(attributes.rank), asFinite(attributes.world_size)];
      this.sink.facts({ rank, worldSize, host: asString(attributes.node_name), pid: asFinite(record.pid) });
      return;
    }
    if (name === 'update_training_telemetry_config') {
      const { timestamp_msec: _, ...config } = attributes;
      this.sink.settings(flattenSettings(config));
      this.noteTarget(attributes);
      return;
    }
    const iteration = asFinite(attributes.current_iteration) ?? this.spanOf(record)?.iteration;
    if (name === 'training_metrics_update' && iteration !== undefined) this.noteProgress(iteration + 1);
    if (iteration === undefined && this.hasLostRecord && !this.spanOf(record)) {
      this.sink.problem("an event is skipped: its span's start is lost, and with it the step", offset);
      return;
    }
    const step = iteration ?? Math.max(0, this.stepsDone - 1);
    for (const [attribute, value] of Object.entries(attributes)) {
      if (typeof value !== 'number' || AXES.includes(attribute)) continue;
      this.sink.series(`${name}/${attribute}`).append(step, timeOf(record.event), value);
    }
  }

  private error(record: JsonObject): void {
    const { error_message, exception_type, exception_message } = attributesOf(record.event);
    const exception = [asString(exception_type), asString(exception_message)].filter(Boolean).join(': ');
    this.failure = exception || (asString(error_message) ?? 'an error');
    this.stepsBegunAtFailure = this.nextIteration;
    this.spanOf(record)?.path.fail(this.failure);
    this.sink.facts({ outcome: failedWith(this.failure, 'exception') });
  }

  private spanOf(record: JsonObject): Started | undefined {
    return this.stack.findLast(({ id }) => id === record.span_id);
  }

  /** A step that ends after an error means that the job recovered, unless it is the step that the error interrupted. */
  private noteProgress(stepsDone: number): void {
    if (stepsDone <= Math.max(this.stepsDone, this.stepsBegunAtFailure)) return;
    this.stepsDone = stepsDone;
    this.failure = undefined;
    this.sink.facts({ step: stepsDone, outcome: undefined });
  }

  private noteTarget(attributes: JsonObject): void {
    const totalSteps = asFinite(attributes.train_iterations_target);
    if (totalSteps !== undefined) this.sink.facts({ totalSteps });
  }
}
