// Finds each span's parent, and keeps `B` and `E` nested. An `E` closes the innermost open span of its `tid`, so a
// span that overlaps a sibling, or outlives its parent, goes on a lane of its own that names the path it is under.
import { LIMITS } from '../model/limits.ts';
import type { EventQueue, SpanEndArgs, SpanStart } from './event-queue.ts';
import { type Lane, Lanes } from './lanes.ts';

/** Code that runs in a span's `work`, or outside every span. */
interface Scope {
  /** The spans that `enter` has opened here, outermost first. */
  entered?: Span[];
}

export interface Span extends Scope, SpanStart {
  parent: Span | undefined;
  readonly path: readonly string[];
  /** Missing when the span was dropped. */
  lane?: Lane<Span>;
  enteredIn?: Scope;
  isOpen: boolean;
}

export class SpanTree {
  private readonly outermost: Scope = {};
  private readonly lanes = new Lanes<Span>();

  constructor(private readonly events: EventQueue) {}

  begin(name: string, step: number | undefined, caller: Span | undefined): Span {
    const scope = nearestOpen(caller);
    const parent = (scope ?? this.outermost).entered?.at(-1) ?? scope;
    const above = parent?.path ?? [];
    const isTooDeep = above.length >= LIMITS.nesting;
    const path = isTooDeep ? above : [...above, name];
    const span: Span = { name, step, startUs: this.events.nowUs(), parent, path, isOpen: true };
    // A child of a dropped span is dropped too, or it could be counted more often than its parent.
    if (isTooDeep || (parent && !parent.lane)) this.events.drop(2);
    else this.write(span);
    return span;
  }

  /** Begins a span that is the parent of whatever its caller begins next. */
  enter(name: string, step: number | undefined, caller: Span | undefined): Span {
    const span = this.begin(name, step, caller);
    const scope = nearestOpen(caller) ?? this.outermost;
    span.enteredIn = scope;
    scope.entered ??= [];
    scope.entered.push(span);
    return span;
  }

  end(span: Span, endArgs?: SpanEndArgs): void {
    if (!span.isOpen) return;
    // Spans opened inside one that threw are ended here, since the code that would end them is never reached.
    if (endArgs?.error !== undefined) for (const inner of span.entered?.toReversed() ?? []) this.end(inner, endArgs);
    span.isOpen = false;
    span.enteredIn?.entered?.splice(span.enteredIn.entered.lastIndexOf(span), 1);
    // Drops the link to closed ancestors. If each step starts the next, the chain would keep every step in memory.
    span.parent = nearestOpen(span.parent);
    const { lane } = span;
    if (!lane) return;
    const atUs = this.events.nowUs();
    const outliving = lane.spans.splice(lane.spans.lastIndexOf(span)).slice(1);
    for (const _ of outliving) this.events.endSpan(lane.tid, atUs, { discard: true });
    this.events.endSpan(lane.tid, atUs, endArgs);
    this.lanes.releaseIfEmpty(lane);
    for (const inner of outliving) this.write(inner);
  }

  endAll(): void {
    for (const lane of this.lanes.inUse()) for (const span of lane.spans.toReversed()) this.end(span);
  }

  private write(span: Span): void {
    const { parent } = span;
    const isNested = parent?.lane?.spans.at(-1) === parent && parent !== undefined;
    const lane = isNested ? parent.lane : this.lanes.take(span.path.slice(0, -1));
    span.lane = undefined;
    if (!lane) {
      this.events.drop(2);
    } else if (this.events.beginSpan(lane.tid, span, isNested || lane.under.length === 0 ? undefined : lane.under)) {
      span.lane = lane;
      lane.spans.push(span);
    } else {
      this.lanes.releaseIfEmpty(lane);
    }
  }
}

function nearestOpen(span: Span | undefined): Span | undefined {
  let nearest = span;
  while (nearest && !nearest.isOpen) nearest = nearest.parent;
  return nearest;
}
