import { Columns } from './columns.ts';

/** Where a stretch of non-descending steps begins. */
export interface Break {
  index: number;
  /** Set when the writer itself voided the steps from here on. */
  purgeFromStep?: number;
}

/** One tag's points in one file, in arrival order. */
export class Track {
  readonly columns = new Columns();
  private readonly found: Break[] = [];
  private scanned = 0;
  private lastStep = -Infinity;

  /** Found on demand, among the new points only, which keeps the decoder's loop free of checks. */
  get breaks(): readonly Break[] {
    this.columns.scan(this.scanned, this.columns.length, ({ steps }, from, to) => {
      let last = this.lastStep;
      for (let at = from; at < to; at++) {
        const step = steps[at]!;
        if (step < last) this.found.push({ index: this.scanned + at - from });
        last = step;
      }
      this.lastStep = last;
      this.scanned += to - from;
    });
    return this.found;
  }

  purge(fromStep: number): void {
    const index = this.columns.length;
    if (index === 0) return;
    const last = this.breaks.at(-1);
    if (last?.index === index) last.purgeFromStep = Math.min(last.purgeFromStep ?? Infinity, fromStep);
    else this.found.push({ index, purgeFromStep: fromStep });
    this.lastStep = -Infinity;
  }
}
