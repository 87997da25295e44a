/** Lists up to this long keep their view, since making one costs more than most uses of it. */
const MOST_KEPT = 64;

/**
 * A buffer that is used again and again. Allocating a typed array costs as much as writing hundreds of numbers to one.
 */
export class Scratch {
  private all = new Float64Array(MOST_KEPT);
  private short: Float64Array[] = [];

  /** Valid until the next call. */
  of(length: number): Float64Array {
    if (length > this.all.length) [this.all, this.short] = [new Float64Array(length), []];
    if (length > MOST_KEPT) return this.all.subarray(0, length);
    this.short[length] ??= this.all.subarray(0, length);
    return this.short[length];
  }
}
