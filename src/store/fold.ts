import type { Chunk } from './columns.ts';
import type { Mark, Points } from './points.ts';

// Concurrent writers keep replacing the newest points. Those are folded into a copy, afresh each time.
const UNSETTLED_POINTS = 256;

export interface Accumulator<Self> {
  add(chunk: Chunk, from: number, to: number): void;
  copy(): Self;
}

/** Keeps an accumulator up to date with all of a series, at a cost that follows the new points alone. */
export class Fold<State extends Accumulator<State>> {
  private readonly mark: Mark;
  private settled: State;
  private settledCount = 0;
  private latest?: { revision: number; state: State };

  constructor(
    private readonly points: Points,
    private readonly start: () => State,
  ) {
    this.mark = points.mark();
    this.settled = start();
  }

  get state(): State {
    const { points } = this;
    if (this.latest?.revision === points.revision) return this.latest.state;
    if (this.mark.valid < this.settledCount) {
      this.settled = this.start();
      this.settledCount = 0;
    }
    const settleTo = Math.max(this.settledCount, points.length - UNSETTLED_POINTS);
    points.scan(this.settledCount, settleTo, (chunk, from, to) => this.settled.add(chunk, from, to));
    this.settledCount = this.mark.valid = settleTo;
    const state = this.settled.copy();
    points.scan(settleTo, points.length, (chunk, from, to) => state.add(chunk, from, to));
    this.latest = { revision: points.revision, state };
    return state;
  }
}
