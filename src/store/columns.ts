// Points as three Float64 columns in chunks, so that appending never copies history or makes an object.
import type { PointBlock, SeriesWriter } from '../model/sink.ts';
import { type Chunk, copyOf, newChunk, POINT_BYTES, release, sealed } from './chunk.ts';
import { CHUNK_POINTS } from './column-pool.ts';
import { Condensed } from './condensed.ts';
import { Extent } from './extent.ts';

const CHUNK_BITS = Math.log2(CHUNK_POINTS);
const IN_CHUNK = CHUNK_POINTS - 1;
/**
 * A sweep has a million short series, and a chunk costs 600 bytes before its first point. So up to this many points are
 * kept in a plain array, and the first chunk then starts at twice as many and doubles.
 */
const FEW_POINTS = 32;
const ROOM_FOR_FOUR = Array.from({ length: 12 }, () => Number.NaN);

export type ChunkVisitor = (chunk: Chunk, from: number, to: number) => void;

const NO_ROOM = newChunk(0);
const NO_CHUNKS: Chunk[] = [];
const NO_POINTS = ROOM_FOR_FOUR.slice(0, 0);
/**
 * A short series is copied to one of these for a scan. There can be several, since a visitor may scan another series.
 */
const spareChunks: Chunk[] = [];

function fill(chunk: Chunk, few: ArrayLike<number>, first: number, count: number): Chunk {
  for (let at = 0; at < count; at++) {
    chunk.steps[at] = few[first + 3 * at]!;
    chunk.walls[at] = few[first + 3 * at + 1]!;
    chunk.values[at] = few[first + 3 * at + 2]!;
  }
  return chunk;
}

export class Columns implements SeriesWriter {
  length = 0;
  /** The points before this index are condensed. The chunks hold the rest. */
  condensedCount = 0;
  private condensed?: Condensed;
  /** Step, time and value in turn, for as long as there are no chunks. */
  private few: number[] | Float64Array | undefined = NO_POINTS;
  /** Where they begin, if `few` is shared with other series. */
  private first = 0;
  private chunks = NO_CHUNKS;
  private last = NO_ROOM;
  private capacity = 0;

  /** Moves the points of those that have few into one array of the exact size, which the garbage collector need not manage. */
  static pack(all: readonly Columns[]): void {
    const short = all.filter(({ few, length }) => few && length > 0);
    const shared = new Float64Array(3 * short.reduce((count, { length }) => count + length, 0));
    let end = 0;
    for (const columns of short) {
      const { few, first, length } = columns;
      [columns.few, columns.first] = [shared, end];
      for (let at = first; at < first + 3 * length; at++) shared[end++] = few![at]!;
    }
  }

  append(step: number, wallSec: number, value: number): void {
    if (this.length >= this.capacity) {
      if (this.few && this.length < FEW_POINTS) {
        this.appendToFew(step, wallSec, value);
        return;
      }
      this.grow();
    }
    const at = (this.length++ - this.condensedCount) & IN_CHUNK;
    const { last } = this;
    last.steps[at] = step;
    last.walls[at] = wallSec;
    last.values[at] = value;
  }

  appendAll({ steps, walls, values }: PointBlock, from: number, to: number): void {
    if (this.few && this.length + to - from <= FEW_POINTS) {
      for (let at = from; at < to; at++) this.appendToFew(steps[at]!, walls[at]!, values[at]!);
      return;
    }
    for (let start = from; start < to; ) {
      if (this.length >= this.capacity) this.grow();
      const [at, end] = [
        (this.length - this.condensedCount) & IN_CHUNK,
        Math.min(to, start + this.capacity - this.length),
      ];
      this.last.steps.set(steps.subarray(start, end), at);
      this.last.walls.set(walls.subarray(start, end), at);
      this.last.values.set(values.subarray(start, end), at);
      this.length += end - start;
      start = end;
    }
  }

  /** What its points take. A column that is shared counts for its first holder. */
  get heldBytes(): number {
    const borrowed = this.chunks.reduce((count, chunk) => count + (chunk.borrowed ?? 0), 0);
    return POINT_BYTES * (this.length - this.condensedCount - (borrowed * CHUNK_POINTS) / 3);
  }

  stepAt(index: number): number {
    if (this.few) return this.few[this.first + 3 * index]!;
    const at = index - this.condensedCount;
    return at < 0 ? this.condensed!.at(index).stepAt(index) : this.chunks[at >> CHUNK_BITS]!.steps[at & IN_CHUNK]!;
  }

  wallAt(index: number): number {
    if (this.few) return this.few[this.first + 3 * index + 1]!;
    const at = index - this.condensedCount;
    return at < 0 ? this.condensed!.at(index).wallAt(index) : this.chunks[at >> CHUNK_BITS]!.walls[at & IN_CHUNK]!;
  }

  valueAt(index: number): number {
    if (this.few) return this.few[this.first + 3 * index + 2]!;
    const at = index - this.condensedCount;
    return at < 0 ? this.condensed!.at(index).valueAt(index) : this.chunks[at >> CHUNK_BITS]!.values[at & IN_CHUNK]!;
  }

  /** The first index in `from..to` whose step is at least `step`. Steps there must not descend. */
  indexOfStep(step: number, from: number, to: number): number {
    let [low, high] = [from, to];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.stepAt(middle) < step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** A chunk must not be kept after its visit. */
  scan(from: number, to: number, visit: ChunkVisitor): void {
    if (this.few && from < to) {
      const chunk = fill(spareChunks.pop() ?? newChunk(FEW_POINTS), this.few, this.first, to);
      visit(chunk, from, to);
      spareChunks.push(chunk);
      return;
    }
    for (let index = from; index < to; ) {
      const at = index - this.condensedCount;
      const start = at < 0 ? 0 : at & IN_CHUNK;
      const count = Math.min(to - index, CHUNK_POINTS - start, at < 0 ? -at : Infinity);
      visit(
        at < 0 ? this.condensed!.resample(index, index + count) : this.chunks[at >> CHUNK_BITS]!,
        start,
        start + count,
      );
      index += count;
    }
  }

  extent(from: number, to: number): Extent {
    const extent = this.condensed?.extent(from, Math.min(to, this.condensedCount)) ?? new Extent();
    let index = Math.max(from, this.condensedCount);
    this.scan(index, to, (chunk, start, end) => {
      const isWhole = end - start === CHUNK_POINTS;
      const own = (isWhole && chunk.extent) || Extent.of(chunk.values, start, end);
      if (isWhole) chunk.extent = own;
      extent.add(own, index - start);
      index += end - start;
    });
    return extent;
  }

  truncate(length: number): void {
    if (length >= this.length) return;
    this.length = length;
    if (this.few) return;
    if (length < this.condensedCount) this.condensed!.truncate(length);
    this.condensedCount = Math.min(this.condensedCount, length);
    const last = (length - this.condensedCount) >> CHUNK_BITS;
    if (last < this.chunks.length - 1)
      this.chunks = [...this.chunks.slice(0, last), copyOf(this.chunks[last]!, CHUNK_POINTS)];
    this.useLastChunk();
  }

  /** Frees all but the newest `keep` points, or a chunk's worth more. */
  condense(keep: number, mostStretches: number): void {
    const { condensedCount: from, length } = this;
    const isCopied = keep < CHUNK_POINTS;
    const count = isCopied ? length - from - keep : Math.floor((length - from - keep) / CHUNK_POINTS) * CHUNK_POINTS;
    if (count <= 0) return;
    if (this.few) this.grow();
    this.condensed ??= new Condensed();
    this.scan(from, from + count, (chunk, start, end) => this.condensed!.add(chunk, start, end, mostStretches));
    const before = this.chunks;
    this.chunks = isCopied ? [this.chunkOfLast(keep)] : before.slice(count >> CHUNK_BITS);
    for (const chunk of isCopied ? before : before.slice(0, count >> CHUNK_BITS))
      if (chunk !== this.chunks[0]) release(chunk);
    this.condensedCount += count;
    this.useLastChunk();
  }

  /** A chunk that is about the right size already is used again. */
  private chunkOfLast(count: number): Chunk {
    let capacity = 2 * FEW_POINTS;
    while (capacity < count) capacity *= 2;
    const kept = this.chunks.length === 1 && this.last.steps.length <= 2 * capacity ? this.last : newChunk(capacity);
    let filled = 0;
    this.scan(this.length - count, this.length, ({ steps, walls, values }, from, to) => {
      for (let at = from; at < to; at++, filled++) {
        kept.steps[filled] = steps[at]!;
        kept.walls[filled] = walls[at]!;
        kept.values[filled] = values[at]!;
      }
    });
    return kept;
  }

  private appendToFew(step: number, wallSec: number, value: number): void {
    const at = 3 * this.length++;
    let few = this.few!;
    if (!Array.isArray(few)) [few, this.first] = [Array.from(few.subarray(this.first, this.first + at)), 0];
    if (at === few.length) {
      // Unlike `push`, this makes no more room than is asked for.
      few = few.concat(ROOM_FOR_FOUR);
    }
    this.few = few;
    few[at] = step;
    few[at + 1] = wallSec;
    few[at + 2] = value;
  }

  private grow(): void {
    const room = this.capacity - this.condensedCount;
    if (this.few) {
      this.chunks = [fill(newChunk(2 * FEW_POINTS), this.few, this.first, this.length)];
      this.few = undefined;
    } else if (room >= CHUNK_POINTS) this.chunks.splice(-1, 1, sealed(this.last), newChunk(CHUNK_POINTS));
    else this.chunks = [copyOf(this.last, Math.max(2 * FEW_POINTS, room * 2))];
    this.useLastChunk();
  }

  private useLastChunk(): void {
    this.last = this.chunks.at(-1) ?? NO_ROOM;
    this.last.extent = undefined;
    this.capacity = this.condensedCount + Math.max(0, this.chunks.length - 1) * CHUNK_POINTS + this.last.steps.length;
  }
}
