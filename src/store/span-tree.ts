// One file's spans. Closed ones are folded into a duration series per path; only open ones are kept as objects.
import { LIMITS } from '../model/limits.ts';
import type { OpenSpan, Orphans, SpanPath } from '../model/sink.ts';
import { Columns } from './columns.ts';

const SKIPPED: SpanPath = { child: () => SKIPPED, open: () => ({ close() {} }), add() {}, fail() {} };

const PLACEHOLDER = '(parent not written yet)';

export class SpanTree {
  readonly root: SpanNode = new SpanNode(this, '', 0);
  readonly placeholders = new Set<SpanNode>();
  /** Starts and ends seen so far. */
  events = 0;
  paths = 0;
  openSpans = 0;
  firstSec = Infinity;
  lastSec = -Infinity;

  constructor(private readonly reportLimit: (what: string) => void) {}

  noteEvent(startSec: number, endSec: number): void {
    this.events++;
    if (startSec < this.firstSec) this.firstSec = startSec;
    if (endSec > this.lastSec) this.lastSec = endSec;
  }

  orphans(): Orphans {
    const placeholder = new SpanNode(this, PLACEHOLDER, 1);
    this.placeholders.add(placeholder);
    return {
      path: placeholder,
      adoptInto: (parent) => {
        if (this.placeholders.delete(placeholder)) placeholder.moveChildren(parent);
      },
    };
  }

  skip(what: string): SpanPath {
    this.reportLimit(what);
    return SKIPPED;
  }
}

export class SpanNode implements SpanPath {
  readonly children = new Map<string, SpanNode>();
  /** The step (NaN when unknown), start time and duration of each closed span. */
  readonly durations = new Columns();
  readonly openSpans = new Set<{ startSec: number }>();
  firstStartSec = Infinity;
  totalSec = 0;
  errors = 0;
  lastError?: string;

  constructor(
    readonly tree: SpanTree,
    readonly name: string,
    private readonly depth: number,
  ) {}

  child(name: string): SpanPath {
    const known = this.children.get(name);
    if (known) return known;
    if (this.depth >= LIMITS.nesting) return this.tree.skip(`${LIMITS.nesting} levels of spans`);
    if (this.tree.paths >= LIMITS.spanPathsPerFile) return this.tree.skip(`${LIMITS.spanPathsPerFile} span paths`);
    this.tree.paths++;
    const child = new SpanNode(this.tree, name, this.depth + 1);
    this.children.set(name, child);
    return child;
  }

  open(startSec: number, step?: number): OpenSpan {
    const { tree } = this;
    if (tree.openSpans >= LIMITS.openSpansPerFile) return tree.skip(`${LIMITS.openSpansPerFile} open spans`).open(0);
    const span = {
      startSec,
      close: (durationSec: number): void => {
        if (!this.openSpans.delete(span)) return;
        tree.openSpans--;
        this.add(startSec, durationSec, step);
      },
    };
    tree.openSpans++;
    tree.noteEvent(startSec, startSec);
    if (startSec < this.firstStartSec) this.firstStartSec = startSec;
    this.openSpans.add(span);
    return span;
  }

  add(startSec: number, durationSec: number, step = Number.NaN): void {
    this.tree.noteEvent(startSec, startSec + durationSec);
    if (startSec < this.firstStartSec) this.firstStartSec = startSec;
    this.durations.append(step, startSec, durationSec);
    this.totalSec += durationSec;
  }

  fail(message: string): void {
    this.errors++;
    this.lastError = message;
  }

  /** The nodes below this one, with the placeholders below the root. */
  childNodes(): SpanNode[] {
    const placeholders = this === this.tree.root ? [...this.tree.placeholders] : [];
    return [...this.children.values(), ...placeholders.filter(({ children }) => children.size > 0)];
  }

  moveChildren(parent: SpanPath): void {
    const children = [...this.children.values()];
    this.children.clear();
    for (const child of children) {
      this.tree.paths--;
      const target = parent.child(child.name);
      if (target instanceof SpanNode) target.absorb(child);
      child.moveChildren(target);
    }
  }

  private absorb(other: SpanNode): void {
    other.durations.scan(0, other.durations.length, ({ steps, walls, values }, from, to) => {
      for (let at = from; at < to; at++) this.durations.append(steps[at]!, walls[at]!, values[at]!);
    });
    this.firstStartSec = Math.min(this.firstStartSec, other.firstStartSec);
    this.totalSec += other.totalSec;
    this.errors += other.errors;
    this.lastError = other.lastError ?? this.lastError;
  }
}
