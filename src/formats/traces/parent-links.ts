// Turns spans that name their parent by id, and arrive in any order, into paths. Memory does not grow with the file.
import { LIMITS } from '../../model/limits.ts';
import type { Orphans, Sink, SpanPath } from '../../model/sink.ts';

/** A span's id is remembered for at least this many spans after it, or a descendant, was last seen. */
export const REMEMBERED_SPANS = 50_000;
/** Parents that are waited for at once. The children of one more stay under the placeholder for good. */
const AWAITED_PARENTS = 4096;

interface LinkedSpan {
  id: string;
  parentId?: string;
  name: string;
  startSec: number;
}

interface Link {
  id: string;
  name: string;
  startSec: number;
  parent?: Link;
  /** The children of a span that is not in the file yet. */
  orphans?: Orphans;
  generation: number;
}

export class ParentLinks {
  /** In the order they were last asked for. */
  private readonly awaited = new Map<string, Link>();
  private recent = new Map<string, Link>();
  private older = new Map<string, Link>();
  private generation = 0;
  private givenUp?: Orphans;

  constructor(private readonly sink: Sink) {}

  /** Returns the span's path, which holds only until the next call, or undefined if it is to be skipped. */
  place({ id, parentId, name, startSec }: LinkedSpan, offset: number): SpanPath | undefined {
    // An exporter that retries sends a span twice. An id alone proves nothing: `random.seed` makes Python's repeat.
    const sameId = this.find(id);
    if (sameId?.name === name && sameId.startSec === startSec) return undefined;

    const link = this.awaited.get(id) ?? { id, name, startSec, generation: -1 };
    const parent = parentId === undefined ? undefined : this.parentOf(parentId, offset);
    const path = parentId === id ? undefined : this.pathOf(parent, link, 0)?.child(name);
    if (!path) {
      this.sink.problem(`a span that is its own ancestor, or over ${LIMITS.nesting} levels deep, is skipped`, offset);
      return undefined;
    }
    this.awaited.delete(id);
    if (link.orphans !== this.givenUp) link.orphans?.adoptInto(path);
    link.name = name;
    link.startSec = startSec;
    link.parent = parent;
    link.orphans = undefined;
    this.remember(link);
    return path;
  }

  private find(id: string): Link | undefined {
    return this.recent.get(id) ?? this.older.get(id);
  }

  private parentOf(id: string, offset: number): Link {
    const known = this.find(id);
    if (known) return known;
    const link = this.awaited.get(id) ?? this.startWaiting(id, offset);
    this.awaited.delete(id);
    this.awaited.set(id, link);
    return link;
  }

  private startWaiting(id: string, offset: number): Link {
    if (this.awaited.size >= AWAITED_PARENTS) this.giveUpOldest(offset);
    return { id, name: '', startSec: Number.NaN, orphans: this.sink.orphans(), generation: -1 };
  }

  /** Many at a time, since finding the first entry of a Map is slow after many deletions. */
  private giveUpOldest(offset: number): void {
    if (!this.givenUp) {
      this.sink.problem(`more than ${AWAITED_PARENTS} parents are missing: the oldest are no longer awaited`, offset);
    }
    this.givenUp ??= this.sink.orphans();
    for (const link of [...this.awaited.values()].slice(0, AWAITED_PARENTS / 8)) {
      this.awaited.delete(link.id);
      link.orphans?.adoptInto(this.givenUp.path);
      link.orphans = this.givenUp;
    }
  }

  /** Looked up each time, because a span's path changes when a missing ancestor arrives. */
  private pathOf(link: Link | undefined, descendant: Link, depth: number): SpanPath | undefined {
    if (!link) return this.sink.spans;
    if (link === descendant || depth >= LIMITS.nesting) return undefined;
    if (link.orphans) return link.orphans.path;
    this.remember(link);
    return this.pathOf(link.parent, descendant, depth + 1)?.child(link.name);
  }

  private remember(link: Link): void {
    if (link.generation === this.generation) return;
    if (this.recent.size >= REMEMBERED_SPANS) {
      this.older = this.recent;
      this.recent = new Map();
      this.generation++;
    }
    link.generation = this.generation;
    this.recent.set(link.id, link);
  }
}
