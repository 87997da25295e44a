// candle-graph's JSON lines: the spans of one update. Its span records are alike in schemas 5 to 10.

import type { Format } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { failedWith, type OpenSpan, type Sink } from '../../model/sink.ts';
import { readDateNs } from '../framing/dates.ts';
import { asFinite, asString, type JsonObject } from '../framing/json.ts';
import { headRecords, jsonLinesDecoder } from '../framing/json-lines.ts';
import { flattenSettings } from '../framing/settings.ts';
import { NANOSECONDS } from './common.ts';
import { ParentLinks } from './parent-links.ts';

const SCHEMA = /^candle-graph\/trace\/(\d+)$/;
const NEWEST_SCHEMA = 10;

export const candleGraph: Format = {
  name: 'candle-graph',
  traits: { isProfile: true },
  // A span record identifies the format too, in case the first line is damaged.
  sniff: (_, head) =>
    headRecords(head).some(
      ({ kind, schema, span_kind }) =>
        (kind === 'meta' && SCHEMA.test(asString(schema) ?? '')) || (kind === 'span_start' && span_kind !== undefined),
    ),
  open(sink) {
    const capture = new Capture(sink);
    return jsonLinesDecoder(sink, (record, offset) => capture.take(record, offset));
  },
};

class Capture {
  private links: ParentLinks;
  private readonly open = new Map<string, OpenSpan | undefined>();
  private startSec = Number.NaN;
  private step?: number;

  constructor(private readonly sink: Sink) {
    this.links = new ParentLinks(sink);
  }

  take(record: JsonObject, offset: number): void {
    const { kind } = record;
    if (kind === 'meta') this.meta(record, offset);
    else if (kind === 'span_start') this.start(record, offset);
    else if (kind === 'span_end') this.end(record, offset);
    // A complete capture is one update, and says nothing of how the training ended.
    else if (kind === 'terminal' && record.outcome === 'failed') {
      this.sink.facts({ outcome: failedWith(asString(record.reason) ?? '') });
    } else if (typeof kind !== 'string') this.sink.problem('a record without a kind', offset);
  }

  private meta({ schema, timestamp, phase, capture_step, device, timing_mode }: JsonObject, offset: number): void {
    // Ids start again in each capture, should several be joined in one file.
    this.links = new ParentLinks(this.sink);
    this.open.clear();
    this.startSec = Number(readDateNs(timestamp)) / NANOSECONDS;
    this.step = asFinite(capture_step);
    this.sink.settings(flattenSettings({ phase, capture_step, device, timing_mode }));
    const version = Number(SCHEMA.exec(asString(schema) ?? '')?.[1]);
    if (version > NEWEST_SCHEMA) {
      this.sink.problem(`schema ${version} is newer than this trainwatch, so some of it may be missed`, offset);
    }
  }

  private start({ id, parent_id, name, start_ns, measured }: JsonObject, offset: number): void {
    if (typeof id !== 'string' || typeof name !== 'string') {
      this.sink.problem('a span without an id or a name', offset);
    } else if (this.open.has(id)) {
      this.sink.problem('a span that starts twice', offset);
    } else if (this.open.size >= LIMITS.openSpansPerFile) {
      this.sink.problem(`more than ${LIMITS.openSpansPerFile} open spans: the rest are skipped`, offset);
    } else {
      const startSec = this.startSec + (asFinite(start_ns) ?? Number.NaN) / NANOSECONDS;
      const path = this.links.place({ id, parentId: asString(parent_id), name, startSec }, offset);
      this.open.set(id, path?.open(startSec, measured === true ? this.step : undefined));
      if (measured === true) this.sink.facts({ stepSpan: name });
    }
  }

  private end(record: JsonObject, offset: number): void {
    const id = asString(record.id);
    if (id === undefined || !this.open.has(id)) {
      this.sink.problem('the end of a span that did not start', offset);
      return;
    }
    const span = this.open.get(id);
    this.open.delete(id);
    const durationNs = asFinite(record.duration_ns ?? 0) ?? -1;
    if (durationNs >= 0) span?.close(durationNs / NANOSECONDS);
    else {
      span?.abandon();
      this.sink.problem('a span without a valid duration', offset);
    }
  }
}
