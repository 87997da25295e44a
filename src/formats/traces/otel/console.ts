// Python's ConsoleSpanExporter: indented JSON objects, with whatever else the job printed between them.
import type { Format } from '../../../model/format.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Sink } from '../../../model/sink.ts';
import { decodeFile } from '../../framing/encoding.ts';
import { asObject, asString, type JsonObject, parseObject } from '../../framing/json.ts';
import { LineDecoder, type LineHandler } from '../../framing/lines.ts';
import { isoNanoseconds } from '../iso-time.ts';
import { describeException, OtelSpans } from './spans.ts';

const SPAN_CONTEXT = /"context": \{\s{0,16}"trace_id": "0x[\da-f]{32}",\s{1,16}"span_id": "0x/;
/** Members of a span that a printed config, metric or log record does not have at this depth. */
const SPAN_MEMBER = /^ {4}"(?:kind": "SpanKind\.|parent_id": "0x)/;
const MEMBER = /^ {4,}(?:["{}[\]\d-]|true|false|null|NaN|Infinity)/;
const DAMAGED = 'a span that is cut short or damaged';

export const otelConsole: Format = {
  name: 'otel-console',
  sniff: (_, head) => SPAN_CONTEXT.test(decodeFile(head)),
  open: (sink) => new LineDecoder(sink, new ConsoleSpans(sink)),
};

interface Unfinished {
  offset: number;
  lines: string[];
  length: number;
  isSpan: boolean;
}

/** Objects are found by their layout, since other output upsets a count of braces. */
export class ConsoleSpans implements LineHandler {
  private readonly spans: OtelSpans;
  private object?: Unfinished;

  constructor(private readonly sink: Sink) {
    this.spans = new OtelSpans(sink);
  }

  line(text: string, offset: number): void {
    if (MEMBER.test(text)) this.addMember(text, offset);
    else if (this.fragment(text, offset)) return;
    else if (text === '}') this.abandon();
    // A tqdm bar has no newline, so it can precede the brace on its line.
    else if (text.endsWith('{')) {
      this.abandon();
      this.object = { offset, lines: ['{'], length: 0, isSpan: false };
    } else if (isOneLineSpan(text)) this.sink.problem(DAMAGED, offset);
  }

  fragment(text: string, offset: number): boolean {
    const object = text === '}' && this.object?.isSpan ? this.object : undefined;
    if (!object && !isOneLineSpan(text)) return false;
    const span = parseObject(object ? `${object.lines.join('')}}` : text);
    if (!span) return false;
    if (object) this.object = undefined;
    this.take(span, object?.offset ?? offset);
    return true;
  }

  private addMember(text: string, offset: number): void {
    // Members with no opening brace are gathered too, so that a span that lost its start is reported.
    this.object ??= { offset, lines: [], length: 0, isSpan: false };
    const { object } = this;
    object.isSpan ||= SPAN_MEMBER.test(text);
    object.length += text.length;
    if (object.length <= LIMITS.lineBytes) object.lines.push(text);
    else object.lines.length = 0;
  }

  private abandon(): void {
    const { object } = this;
    this.object = undefined;
    if (!object?.isSpan) return;
    const tooLong = `a span longer than ${LIMITS.lineBytes >> 20} MiB is skipped`;
    this.sink.problem(object.length > LIMITS.lineBytes ? tooLong : DAMAGED, object.offset);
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
      startNs: isoNanoseconds(span.start_time),
      endNs: isoNanoseconds(span.end_time),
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
  const exception = (Array.isArray(events) ? events : []).map(asObject).findLast(({ name }) => name === 'exception');
  return asString(description) || describeException(asObject(exception?.attributes));
}
