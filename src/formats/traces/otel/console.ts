// Python's ConsoleSpanExporter: indented JSON objects, with whatever else the job printed between them.
import { LIMITS } from '../../../model/limits.ts';
import type { Sink } from '../../../model/sink.ts';
import { readDateNs } from '../../framing/dates.ts';
import { asObject, asString, type JsonObject, objectsIn, parseObject } from '../../framing/json.ts';
import { describeException, OtelSpans } from './spans.ts';

/** The gaps leave room for a launcher's prefix on each line. */
const SPAN_CONTEXT = /"context": \{[^"]{0,400}"trace_id": "0x[\da-f]{32}",[^"]{1,400}"span_id": "0x/;
const FIRST_MEMBER = '    "name": ';
/** Members of a span that a printed config, metric or log record does not have at this depth. */
const SPAN_MEMBER = /^ {4}"(?:kind": "SpanKind\.|parent_id": "0x)/;
const MEMBER = /^ {4,}(?:["{}[\]\d-]|true|false|null|NaN|Infinity)/;
const DAMAGED = 'a span that is cut short or damaged';

const MOST_PROCESSES = 4096;

export const holdsConsoleSpans = (text: string): boolean => SPAN_CONTEXT.test(text);

interface Unfinished {
  offset: number;
  lines: string[];
  length: number;
  isSpan: boolean;
  isTooLong?: boolean;
}

/** Objects are found by their layout, since other output upsets a count of braces. */
export class ConsoleSpans {
  private readonly spans: OtelSpans;
  /** By process, since srun interleaves the lines of its tasks. */
  private readonly objects = new Map<string, Unfinished>();
  private heldLength = 0;

  constructor(private readonly sink: Sink) {
    this.spans = new OtelSpans(sink);
  }

  /** Returns whether the line is known to be part of a span. */
  line(text: string, offset: number, processLabel: string): boolean {
    if (MEMBER.test(text)) return this.addMember(text, offset, processLabel);
    if (this.fragment(text, offset, processLabel)) return true;
    if (text === '}') this.abandon(processLabel);
    // A tqdm bar has no newline, so it can precede the brace on its line.
    else if (text.endsWith('{')) this.begin(offset, processLabel);
    else if (isOneLineSpan(text)) this.sink.problem(DAMAGED, offset);
    return false;
  }

  /** Takes the line only if it completes a span. */
  fragment(text: string, offset: number, processLabel: string): boolean {
    const object = text === '}' ? this.objects.get(processLabel) : undefined;
    if (object ? !object.isSpan || object.isTooLong : !isOneLineSpan(text)) return false;
    const span = parseObject(object ? `${object.lines.join('')}}` : text);
    if (!span) return false;
    if (object) this.release(processLabel);
    this.take(span, object?.offset ?? offset);
    return true;
  }

  private begin(offset: number, processLabel: string, lines = ['{']): Unfinished {
    this.abandon(processLabel);
    if (this.objects.size >= MOST_PROCESSES) this.abandon(this.objects.keys().next().value!);
    const object = { offset, lines, length: 0, isSpan: false };
    this.objects.set(processLabel, object);
    return object;
  }

  private addMember(text: string, offset: number, processLabel: string): boolean {
    let object = this.objects.get(processLabel);
    // A progress bar's `\r` can separate the `{` from its line's prefix, so the first member, `"name":`, opens a span too.
    if (text.startsWith(FIRST_MEMBER) && object?.length !== 0) object = this.begin(offset, processLabel);
    // Members with no opening brace are gathered too, so that a span that lost its start is reported.
    object ??= this.begin(offset, processLabel, []);
    object.isSpan ||= SPAN_MEMBER.test(text);
    object.isTooLong ||= this.heldLength + text.length > LIMITS.lineBytes;
    if (object.isTooLong) {
      this.heldLength -= object.lines.length > 0 ? object.length : 0;
      object.lines.length = 0;
    } else {
      object.lines.push(text);
      object.length += text.length;
      this.heldLength += text.length;
    }
    return object.isSpan;
  }

  private release(processLabel: string): Unfinished | undefined {
    const object = this.objects.get(processLabel);
    this.objects.delete(processLabel);
    if (object && !object.isTooLong) this.heldLength -= object.length;
    return object;
  }

  private abandon(processLabel: string): void {
    const object = this.release(processLabel);
    if (!object?.isSpan) return;
    const tooLong = `a span longer than ${LIMITS.lineBytes >> 20} MiB is skipped`;
    this.sink.problem(object.isTooLong ? tooLong : DAMAGED, object.offset);
  }

  private take(span: JsonObject, offset: number): void {
    const context = asObject(span.context);
    const resource = asObject(span.resource);
    // Early SDKs put the attributes straight in `resource`.
    this.spans.resource(asObject(resource.attributes ?? resource));
    const read = {
      traceId: asString(context.trace_id),
      spanId: asString(context.span_id),
      parentId: asString(span.parent_id),
      name: asString(span.name),
      startNs: readDateNs(span.start_time),
      endNs: readDateNs(span.end_time),
      attributes: asObject(span.attributes),
      error: errorOf(span),
    };
    this.spans.take(read, offset);
  }
}

/** What a `formatter` of `span.to_json(indent=None)` prints. */
const isOneLineSpan = (text: string): boolean => text.startsWith('{"name": ') && SPAN_CONTEXT.test(text);

function errorOf({ status, events }: JsonObject): string | undefined {
  const { status_code, description } = asObject(status);
  if (status_code !== 'ERROR') return undefined;
  const exception = objectsIn(events).findLast(({ name }) => name === 'exception');
  return asString(description) || describeException(asObject(exception?.attributes));
}
