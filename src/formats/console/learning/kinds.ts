// Sorts a file's lines into kinds, by the names of their counters and of their loss.

import { LineKind } from './kind.ts';
import { type Count, isAtEnd, isKnownCounter, type LineRecord } from './record.ts';
import type { Shape } from './shape.ts';

const MOST_UNDECIDED_KINDS = 256;
const MOST_KINDS_PER_KEY = 4;
/** The number of batches can vary a little from one epoch to the next. */
const SAME_TOTAL_SHARE = 0.25;

export class LineKinds {
  private readonly byKey = new Map<string, LineKind[]>();
  private readonly keys = new WeakMap<Shape, string>();
  private keptCount = 0;

  kindOf(record: LineRecord): LineKind {
    const key = this.keyOf(record);
    const kinds = this.byKey.get(key) ?? this.addKey(key);
    if (kinds.length === 1 && ratioOf(record)?.total === ratioOf(kinds[0]!.last)?.total) return kinds[0]!;
    const known = kinds.find(({ last }) => hasSameTotal(last, record)) ?? kinds.find((kind) => restarts(kind, record));
    if (known || kinds.length === MOST_KINDS_PER_KEY) return known ?? kinds.at(-1)!;
    kinds.push(new LineKind(record));
    return kinds.at(-1)!;
  }

  private keyOf({ shape, bar }: LineRecord): string {
    let key = this.keys.get(shape);
    if (key === undefined) {
      const counters = shape.counters.filter(isKnownCounter).map(({ name }) => name);
      const named = shape.loss ?? shape.metrics[0]!;
      key = [shape.isEvaluation, shape.epoch !== undefined, bar !== undefined, counters[0], named.tag].join('\0');
      this.keys.set(shape, key);
    }
    return key;
  }

  /** A log of ever new lines must not grow without bound, so kinds that have written nothing are forgotten. */
  private addKey(key: string): LineKind[] {
    if (this.byKey.size >= this.keptCount + MOST_UNDECIDED_KINDS) {
      for (const [old, kinds] of this.byKey) if (!kinds.some(({ series }) => series)) this.byKey.delete(old);
      this.keptCount = this.byKey.size;
    }
    const kinds: LineKind[] = [];
    this.byKey.set(key, kinds);
    return kinds;
  }
}

const ratioOf = ({ counts }: LineRecord): Count | undefined => counts.find(({ total }) => total !== undefined);

function hasSameTotal(a: LineRecord, b: LineRecord): boolean {
  const [first, second] = [ratioOf(a)?.total, ratioOf(b)?.total];
  return first === undefined || second === undefined || Math.abs(first - second) <= SAME_TOTAL_SHARE * first;
}

/**
 * A script may print `[10/391]` for training and `[10/79]` for validation in the very same words, the second just after
 * the first has reached its total. Any other change of the total means a restart, so the line is of the same kind.
 */
function restarts({ last, stride }: LineKind, record: LineRecord): boolean {
  const [before, now] = [ratioOf(last)!, ratioOf(record)!];
  if (last.epoch && record.epoch && last.epoch.value !== record.epoch.value) return true;
  return !isAtEnd(before, stride) || now.value > before.value;
}
