// A bucket is a double's sign, exponent and top 8 fraction bits, so its middle is within 0.2% of all it holds.
const DROPPED_BITS = 12;

/** Buckets are kept in pages, one for each sign and power of two that occurs. */
const PAGE_BITS = 8;

/** Approximate percentiles in memory that depends on the range of the values, not on their number. */
export class Sketch {
  private count = 0;
  private pages = new Map<number, Uint32Array>();

  add(finite: Float64Array): void {
    const view = new DataView(finite.buffer, finite.byteOffset, finite.byteLength);
    let pageKey = Number.NaN;
    let page: Uint32Array | undefined;
    for (let at = 0; at < finite.length; at++) {
      const high = view.getInt32(at * 8 + 4, true);
      const magnitude = (high & 0x7fffffff) >> DROPPED_BITS;
      const key = high < 0 ? 0 - magnitude : magnitude;
      if (key >> PAGE_BITS !== pageKey) {
        pageKey = key >> PAGE_BITS;
        page = this.pages.get(pageKey) ?? this.pages.set(pageKey, new Uint32Array(1 << PAGE_BITS)).get(pageKey);
      }
      page![key & ((1 << PAGE_BITS) - 1)]!++;
    }
    this.count += finite.length;
  }

  percentile(percent: number): number {
    const position = ((this.count - 1) * percent) / 100;
    const low = this.valueOfRank(Math.floor(position));
    const high = this.valueOfRank(Math.ceil(position));
    return low * (1 - (position % 1)) + high * (position % 1);
  }

  copy(): Sketch {
    const copy = new Sketch();
    copy.count = this.count;
    for (const [key, page] of this.pages) copy.pages.set(key, page.slice());
    return copy;
  }

  private valueOfRank(rank: number): number {
    let below = this.count;
    for (const [pageKey, page] of [...this.pages].sort((a, b) => b[0] - a[0])) {
      for (let at = page.length - 1; at >= 0; at--) {
        below -= page[at]!;
        if (below <= rank) return middleOf((pageKey << PAGE_BITS) + at);
      }
    }
    return Number.NaN;
  }
}

function middleOf(key: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setInt32(0, (Math.abs(key) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1)));
  return Math.sign(key) * view.getFloat64(0);
}
