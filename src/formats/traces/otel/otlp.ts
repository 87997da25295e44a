// OTLP as JSON lines, one export request to a line, as the collector's file exporter writes it.
import type { Format } from '../../../model/format.ts';
import { asObject, asString, type JsonObject, objectsIn } from '../../framing/json.ts';
import { jsonLinesDecoder } from '../../framing/json-lines.ts';
import { headLines } from '../../framing/text.ts';
import { describeException, type OtelSpan, OtelSpans } from './spans.ts';

/** The first batch can be longer than the head, and may be of another signal. */
const REQUEST = /^\s*\{\s*"resource(?:Spans|Metrics|Logs)"\s*:\s*\[/;
const OTHER_SIGNALS = ['resourceMetrics', 'resourceLogs', 'resourceProfiles'];

export const otlp: Format = {
  name: 'otlp',
  traits: { buffering: { timerSec: 10 } },
  sniff: (_, head) => headLines(head, 5).some((line) => REQUEST.test(line)),
  open(sink) {
    const spans = new OtelSpans(sink);
    return jsonLinesDecoder(sink, (request, offset) => {
      const names = Object.keys(request);
      if (names.length > 0 && !('resourceSpans' in request) && !names.some((name) => OTHER_SIGNALS.includes(name))) {
        sink.problem('a line that is not an OTLP export request', offset);
      }
      for (const { resource, scopeSpans, instrumentationLibrarySpans } of objectsIn(request.resourceSpans)) {
        spans.resource(attributesOf(resource));
        // The second is the name that OTLP used before 0.15.
        for (const scope of objectsIn(scopeSpans ?? instrumentationLibrarySpans)) {
          for (const span of objectsIn(scope.spans)) spans.take(spanOf(span), offset);
        }
      }
    });
  },
};

function spanOf(span: JsonObject): OtelSpan {
  return {
    traceId: asString(span.traceId),
    spanId: asString(span.spanId),
    parentId: asString(span.parentSpanId),
    name: asString(span.name),
    startNs: nanosecondsOf(span.startTimeUnixNano),
    endNs: nanosecondsOf(span.endTimeUnixNano),
    attributes: attributesOf(span),
    error: errorOf(span),
  };
}

function errorOf({ status, events }: JsonObject): string | undefined {
  const { code, message } = asObject(status);
  if (code !== 2 && code !== 'STATUS_CODE_ERROR') return undefined;
  const exception = objectsIn(events).findLast(({ name }) => name === 'exception');
  return asString(message) || describeException(attributesOf(exception));
}

function nanosecondsOf(value: unknown): bigint | undefined {
  if (typeof value === 'string') return /^\d{1,20}$/.test(value) ? BigInt(value) : undefined;
  return Number.isInteger(value) ? BigInt(value as number) : undefined;
}

/** Only strings and numbers are of use. */
function attributesOf(holder: unknown): JsonObject {
  const attributes: JsonObject = Object.create(null);
  for (const { key, value } of objectsIn(asObject(holder).attributes)) {
    const { stringValue, intValue, doubleValue } = asObject(value);
    const number = typeof intValue === 'string' ? Number(intValue) : (intValue ?? doubleValue);
    if (typeof key === 'string') attributes[key] = stringValue ?? number;
  }
  return attributes;
}
