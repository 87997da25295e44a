import type { SparklineBuckets } from '../model/stats.ts';

const MAX_BUCKETS = 256;

/** Builds the sparkline of any number of values. When the buckets run out, neighbours are joined. */
export class SparklineBuilder {
  private low = new Float64Array(MAX_BUCKETS);
  private high = new Float64Array(MAX_BUCKETS);
  private nonFinite = new Uint8Array(MAX_BUCKETS);
  private buckets = 0;
  private perBucket = 1;
  private roomInLast = 0;

  add(values: Float64Array): void {
    for (let at = 0; at < values.length; at++) {
      if (this.roomInLast === 0) this.openBucket();
      this.roomInLast--;
      const value = values[at]!;
      const last = this.buckets - 1;
      if (!Number.isFinite(value)) {
        this.nonFinite[last] = 1;
        continue;
      }
      if (value < this.low[last]!) this.low[last] = value;
      if (value > this.high[last]!) this.high[last] = value;
    }
  }

  outline(): SparklineBuckets {
    const finiteOrNaN = (value: number): number => (Number.isFinite(value) ? value : Number.NaN);
    return {
      low: this.low.subarray(0, this.buckets).map(finiteOrNaN),
      high: this.high.subarray(0, this.buckets).map(finiteOrNaN),
      nonFinite: this.nonFinite.slice(0, this.buckets),
    };
  }

  copy(): SparklineBuilder {
    const columns = { low: this.low.slice(), high: this.high.slice(), nonFinite: this.nonFinite.slice() };
    return Object.assign(new SparklineBuilder(), this, columns);
  }

  private openBucket(): void {
    const { low, high, nonFinite } = this;
    if (this.buckets === MAX_BUCKETS) {
      this.buckets /= 2;
      this.perBucket *= 2;
      for (let at = 0; at < this.buckets; at++) {
        low[at] = Math.min(low[2 * at]!, low[2 * at + 1]!);
        high[at] = Math.max(high[2 * at]!, high[2 * at + 1]!);
        nonFinite[at] = nonFinite[2 * at]! | nonFinite[2 * at + 1]!;
      }
    }
    low[this.buckets] = Infinity;
    high[this.buckets] = -Infinity;
    nonFinite[this.buckets++] = 0;
    this.roomInLast = this.perBucket;
  }
}
