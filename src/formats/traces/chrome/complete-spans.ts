// Nests `X` events by containment. They come in any order, and a parent often after its children, so they are kept as
// numbers and shown as a draft that can be withdrawn. Only a late arrival that reaches far back redraws all of it.

import { LIMITS } from '../../../model/limits.ts';
import type { Orphans, Sink, SpanPath } from '../../../model/sink.ts';
import { MICROSECONDS } from '../common.ts';

const COMPLETE_EVENTS_PER_FILE = 5_000_000;
/** At each change the latest spans are nested again: at least this many, and at most twice as many. */
export const LATEST_SPANS = 2048;
/** Writers round a start and a duration separately, so a child can seem to outlast its parent. */
const ROUNDING_MICROS = 1;

interface CompleteEvent {
  /** Names the thread, and the open spans that the event is in. Spans nest only within a lane. */
  lane: string;
  /** The path that the whole lane is below. */
  above: readonly string[];
  name: string;
  startMicros: number;
  durationMicros: number;
  step?: number;
  error?: string;
  attributes?: Record<string, unknown>;
}

type Kind = Pick<CompleteEvent, 'lane' | 'above' | 'name' | 'error' | 'attributes'>;

interface Enclosing {
  kind: Kind;
  endMicros: number;
  depth: number;
  parent?: Enclosing;
  draft?: Orphans;
  path?: SpanPath;
}

/** The innermost span of each lane, as far as `order` has been drawn. */
type Innermost = Map<string, Enclosing>;

export class CompleteSpans {
  private readonly starts: number[] = [];
  private readonly durations: number[] = [];
  private readonly steps: number[] = [];
  private readonly kinds: Kind[] = [];
  private readonly knownKinds = new Map<string, Kind>();
  /** Indexes of the events that are shown, by start, and the longer first. */
  private readonly order: number[] = [];
  /** The draft of all but the latest spans. It is only added to, unless an event arrives that sorts into it. */
  private settled?: { draft: Orphans; count: number; innermost: Innermost };
  private latest?: Orphans;
  private wallSecOf?: (micros: number) => number;
  private isFull = false;

  constructor(private readonly sink: Sink) {}

  add(
    { lane, above, name, startMicros, durationMicros, step, error, attributes }: CompleteEvent,
    offset: number,
  ): void {
    if (this.isFull) return;
    const key = `${lane}\0${name}\0${error}`;
    const kind: Kind = this.knownKinds.get(key) ?? { lane, above, name, error };
    if (this.knownKinds.size < LIMITS.spanPathsPerFile) this.knownKinds.set(key, Object.assign(kind, { attributes }));
    this.isFull = this.starts.length === COMPLETE_EVENTS_PER_FILE;
    if (this.isFull) {
      this.sink.problem(`more than ${COMPLETE_EVENTS_PER_FILE} complete events: the rest are skipped`, offset);
      return;
    }
    this.starts.push(startMicros);
    this.durations.push(durationMicros);
    this.steps.push(step ?? Number.NaN);
    this.kinds.push(kind);
  }

  /** Brings what is shown up to date. Another `wallSecOf` than last time redraws everything. */
  show(wallSecOf: (micros: number) => number): void {
    const { order } = this;
    const hasNewClock = wallSecOf !== this.wallSecOf;
    if (this.starts.length === 0 || (order.length === this.starts.length && !hasNewClock)) return;
    this.wallSecOf = wallSecOf;
    const changedFrom = this.sortInNewEvents();
    this.latest?.discard();
    if (!this.settled || hasNewClock || changedFrom < this.settled.count) {
      this.settled?.draft.discard();
      this.settled = { draft: this.newDraft(), count: 0, innermost: new Map() };
    }
    const { settled } = this;
    // It depends on the count alone, so that sums do not depend on how the file grew.
    const count = Math.max(0, Math.floor(order.length / LATEST_SPANS) - 1) * LATEST_SPANS;
    this.draw(settled.count, count, settled.draft, settled.innermost);
    settled.count = count;
    this.latest = this.newDraft();
    this.draw(count, order.length, this.latest, new Map(settled.innermost));
  }

  /** Returns the first position of the order that changed. */
  private sortInNewEvents(): number {
    const { order, starts, durations } = this;
    const compare = (a: number, b: number): number => starts[a]! - starts[b]! || durations[b]! - durations[a]! || a - b;
    let from = order.length;
    for (let index = from; index < starts.length; index++) {
      while (from > 0 && compare(order[from - 1]!, index) > 0) from--;
      order.push(index);
    }
    for (const index of order.splice(from).sort(compare)) order.push(index);
    return from;
  }

  private draw(from: number, to: number, draft: Orphans, innermost: Innermost): void {
    for (let position = from; position < to; position++) {
      const index = this.order[position]!;
      const kind = this.kinds[index]!;
      const [start, duration] = [this.starts[index]!, this.durations[index]!];
      const endMicros = start + duration;
      let parent = innermost.get(kind.lane);
      while (parent && endMicros - parent.endMicros > Math.min(ROUNDING_MICROS, duration / 2)) parent = parent.parent;
      const span = { kind, endMicros, depth: (parent?.depth ?? 0) + 1, parent, draft: undefined, path: undefined };
      if (span.depth <= LIMITS.nesting) innermost.set(kind.lane, span);
      const path = pathOf(span, draft);
      path.add(this.wallSecOf!(start), duration / MICROSECONDS, this.steps[index]);
      if (kind.attributes) path.describe(kind.attributes);
      if (kind.error !== undefined) path.fail(kind.error);
    }
  }

  private newDraft(): Orphans {
    const draft = this.sink.orphans();
    draft.showAsRoots();
    return draft;
  }
}

function pathOf(span: Enclosing, draft: Orphans): SpanPath {
  if (span.draft === draft) return span.path!;
  const { parent, kind } = span;
  const above = parent ? pathOf(parent, draft) : kind.above.reduce((path, name) => path.child(name), draft.path);
  span.draft = draft;
  span.path = above.child(kind.name);
  return span.path;
}
