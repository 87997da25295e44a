import type { Mark, Points } from './points.ts';

const BLOCK_POINTS = 512;
/** What is found in a block can depend on the points just after it. */
const UNSETTLED_POINTS = 64;

/** Summaries of consecutive stretches of a series. Each is worked out once, so an update costs only the newest. */
export class Blocks<Summary> {
  private settled: Summary[] = [];
  private known?: { points: Points; mark: Mark; first: number };

  /** Of the points from `first` up to `end`. The last block may be up to half again as long as the others. */
  summaries(points: Points, first: number, end: number, summarize: (from: number, to: number) => Summary): Summary[] {
    if (this.known?.points !== points || this.known.first !== first) {
      this.known = { points, mark: points.mark(), first };
      this.settled = [];
    }
    const { mark } = this.known;
    const countBefore = (index: number, margin: number): number =>
      Math.max(0, Math.floor((index - margin - first) / BLOCK_POINTS));
    const wanted = countBefore(end, BLOCK_POINTS / 2);
    this.settled.length = Math.min(this.settled.length, wanted, countBefore(mark.valid, UNSETTLED_POINTS));
    const startOf = (block: number): number => first + block * BLOCK_POINTS;
    while (this.settled.length < wanted) {
      this.settled.push(summarize(startOf(this.settled.length), startOf(this.settled.length + 1)));
    }
    mark.valid = points.length;
    return end > startOf(wanted) ? [...this.settled, summarize(startOf(wanted), end)] : [...this.settled];
  }
}
