import type { FileLog } from '../store/file-log.ts';
import type { SpanGroup } from '../store/span-group.ts';
import type { SpanTree } from '../store/span-tree.ts';
import { latest } from './job.ts';

/** Answers what a rank is doing now, given the files it wrote spans to. */
export class OpenSpans {
  private readonly offsets = new Map<SpanTree, number>();

  constructor(files: readonly FileLog[]) {
    // A process that went silent before another of its kind started is dead, and so are its open spans.
    const lastStarts = new Map<string, number>();
    for (const { origin, firstSec } of files) {
      lastStarts.set(origin.format, latest([firstSec, lastStarts.get(origin.format) ?? -Infinity]));
    }
    for (const file of files) {
      const wasReplaced = file.lastSec < lastStarts.get(file.origin.format)!;
      if (!wasReplaced) this.offsets.set(file.spanTree, file.arrivals.clockOffsetSec);
    }
  }

  /** When the oldest span that is still running on this path began, by this host's clock. */
  since(group: SpanGroup): number | undefined {
    let oldestSec = Infinity;
    for (const { tree, openSpans } of group.nodes) {
      const offsetSec = this.offsets.get(tree) ?? Number.NaN;
      for (const { startSec } of openSpans) if (startSec + offsetSec < oldestSec) oldestSec = startSec + offsetSec;
    }
    return oldestSec === Infinity ? undefined : oldestSec;
  }
}

/** The time spent on a path, counting each open span up to the last event in its file. */
export function elapsedSec(group: SpanGroup): number {
  let sec = group.totalSec;
  for (const { tree, openSpans } of group.nodes) for (const { startSec } of openSpans) sec += tree.lastSec - startSec;
  return sec;
}
