// Keeps `B` and `E` properly nested. An `E` closes the innermost open span of its `tid`, so spans that overlap
// without nesting, as under Promise.all, get a `tid` each.
import { type Attributes, MAIN_TID, type TraceWriter } from './trace-writer.ts';

export interface Span {
  readonly parent: Span | undefined;
  readonly tid: number;
  readonly dropped: boolean;
  returned: boolean;
  error?: string;
}

export class SpanStacks {
  /** The open spans of `tid` are at index `tid - MAIN_TID`, outermost first. */
  private readonly stacks: Span[][] = [];

  constructor(private readonly writer: TraceWriter) {}

  begin(name: string, args: Attributes | undefined, caller: Span | undefined): Span {
    let parent = caller;
    while (parent?.returned) parent = parent.parent;
    const tid = parent && this.stackOf(parent.tid).at(-1) === parent ? parent.tid : this.freeTid();

    // The child of a dropped span would be counted under the wrong path, so it goes too.
    if (parent?.dropped) this.writer.droppedEvents++;
    const dropped = parent?.dropped || !this.writer.beginSpan(tid, name, args);
    const span: Span = { parent, tid, dropped, returned: false };
    if (!dropped) this.stackOf(tid).push(span);
    return span;
  }

  /** A span that returns before a child it did not await stays open until that child ends. */
  finish(span: Span, error?: string): void {
    span.returned = true;
    span.error = error;
    if (span.dropped) {
      this.writer.droppedEvents++;
      return;
    }
    const stack = this.stackOf(span.tid);
    while (stack.at(-1)?.returned) this.writer.endSpan(span.tid, stack.pop()!.error);
  }

  finishAll(): void {
    for (const span of this.stacks.flat()) this.finish(span, span.error);
  }

  private stackOf(tid: number): Span[] {
    this.stacks[tid - MAIN_TID] ??= [];
    return this.stacks[tid - MAIN_TID]!;
  }

  private freeTid(): number {
    let tid = MAIN_TID;
    while (this.stackOf(tid).length > 0) tid++;
    return tid;
  }
}
