// Turns a counter that starts again with each epoch into the job's step. Any other counter is left as it is.
import { countAt, type Row } from './column.ts';
import { isEvaluationRow, type Layout } from './layout.ts';

export class EpochSteps {
  isPerEpoch = false;
  /** The steps before each epoch, for a resume that goes back to one. */
  private readonly offsets = new Map<number, number>();
  private offset = 0;
  private epoch = Number.NaN;
  private count = Number.NaN;
  private lowest = Infinity;
  private highestInEpoch = 0;
  private stride = 1;
  /** An evaluation is counting its own batches. */
  private isInEvaluation = false;

  /** Call once for each row that has a count, in order. */
  stepOf(layout: Layout, row: Row, count: number): number {
    const epoch = countAt(row, layout.epoch);
    const mayCountItself = this.isInEvaluation || (count < this.count && (count <= 1 || this.isPerEpoch));
    this.isInEvaluation = mayCountItself && isEvaluationRow(layout, row);
    if (this.isInEvaluation) return this.offset + this.count;
    if (!Number.isInteger(epoch)) return this.offset + count;

    if (epoch !== this.epoch) this.enter(epoch, count);
    else if (count > this.count) this.stride = count - this.count;
    this.count = count;
    if (count < this.lowest) this.lowest = count;
    if (count > this.highestInEpoch) this.highestInEpoch = count;
    return this.offset + count;
  }

  private enter(epoch: number, count: number): void {
    // A count that goes back only part of the way is a resume, even if the epoch goes on.
    const isAtStart = count <= Math.max(this.lowest, this.stride);
    if (epoch < this.epoch) this.offset = this.offsets.get(epoch) ?? 0;
    else if (this.isPerEpoch ? isAtStart || count <= this.count : isAtStart && count < this.count) {
      this.isPerEpoch = true;
      // A counter from 0 has made one step more than it says.
      this.offset += (epoch - this.epoch) * (this.highestInEpoch + Number(count === 0));
    }
    if (this.isPerEpoch) this.offsets.set(epoch, this.offset);
    this.epoch = epoch;
    this.highestInEpoch = count;
  }
}
