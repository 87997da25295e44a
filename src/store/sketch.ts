// A bucket is a double's sign, exponent and top 8 fraction bits, so its middle is within 0.2% of all it holds.
const DROPPED_BITS = 12;

/** Approximate percentiles in memory that depends on the range of the values, not on their number. */
export class Sketch {
  private count = 0;
  private buckets = new Map<number, number>();

  add(finite: Float64Array): void {
    const view = new DataView(finite.buffer, finite.byteOffset, finite.byteLength);
    for (let at = 0; at < finite.length; at++) {
      const high = view.getInt32(at * 8 + 4, true);
      const magnitude = (high & 0x7fffffff) >> DROPPED_BITS;
      const key = high < 0 ? 0 - magnitude : magnitude;
      this.buckets.set(key, (this.buckets.get(key) ?? 0) + 1);
    }
    this.count += finite.length;
  }

  percentile(percent: number): number {
    const keys = Int32Array.from(this.buckets.keys()).sort();
    const position = ((this.count - 1) * percent) / 100;
    const low = this.valueOfRank(keys, Math.floor(position));
    const high = this.valueOfRank(keys, Math.ceil(position));
    return low * (1 - (position % 1)) + high * (position % 1);
  }

  copy(): Sketch {
    const copy = new Sketch();
    copy.count = this.count;
    copy.buckets = new Map(this.buckets);
    return copy;
  }

  private valueOfRank(keys: Int32Array, rank: number): number {
    let above = this.count;
    for (let at = keys.length - 1; at > 0; at--) {
      above -= this.buckets.get(keys[at]!)!;
      if (above <= rank) return middleOf(keys[at]!);
    }
    return middleOf(keys[0]!);
  }
}

function middleOf(key: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setInt32(0, (Math.abs(key) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1)));
  return Math.sign(key) * view.getFloat64(0);
}
