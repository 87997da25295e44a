// Points as three Float64 columns in chunks, so that appending never copies history or makes an object.
import type { SeriesWriter } from '../model/sink.ts';

const CHUNK_BITS = 12;
const CHUNK_POINTS = 1 << CHUNK_BITS;
const IN_CHUNK = CHUNK_POINTS - 1;
// A sweep has thousands of short series, so the first chunk starts small and doubles.
const FIRST_CAPACITY = 8;

export interface Chunk {
  readonly steps: Float64Array;
  readonly walls: Float64Array;
  readonly values: Float64Array;
}

export type ChunkVisitor = (chunk: Chunk, from: number, to: number) => void;

function newChunk(capacity: number): Chunk {
  return { steps: new Float64Array(capacity), walls: new Float64Array(capacity), values: new Float64Array(capacity) };
}

const NO_ROOM = newChunk(0);

export class Columns implements SeriesWriter {
  length = 0;
  private readonly chunks: Chunk[] = [];
  private last = NO_ROOM;
  private capacity = 0;

  append(step: number, wallSec: number, value: number): void {
    if (this.length === this.capacity) this.grow();
    const at = this.length++ & IN_CHUNK;
    const { last } = this;
    last.steps[at] = step;
    last.walls[at] = wallSec;
    last.values[at] = value;
  }

  stepAt(index: number): number {
    return this.chunks[index >> CHUNK_BITS]!.steps[index & IN_CHUNK]!;
  }

  wallAt(index: number): number {
    return this.chunks[index >> CHUNK_BITS]!.walls[index & IN_CHUNK]!;
  }

  valueAt(index: number): number {
    return this.chunks[index >> CHUNK_BITS]!.values[index & IN_CHUNK]!;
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

  scan(from: number, to: number, visit: ChunkVisitor): void {
    for (let index = from; index < to; ) {
      const start = index & IN_CHUNK;
      const count = Math.min(to - index, CHUNK_POINTS - start);
      visit(this.chunks[index >> CHUNK_BITS]!, start, start + count);
      index += count;
    }
  }

  truncate(length: number): void {
    if (length >= this.length) return;
    this.length = length;
    this.chunks.length = (length >> CHUNK_BITS) + 1;
    this.useLastChunk();
  }

  private grow(): void {
    if (this.capacity >= CHUNK_POINTS) {
      this.chunks.push(newChunk(CHUNK_POINTS));
    } else {
      const larger = newChunk(Math.max(FIRST_CAPACITY, this.capacity * 2));
      larger.steps.set(this.last.steps);
      larger.walls.set(this.last.walls);
      larger.values.set(this.last.values);
      this.chunks[0] = larger;
    }
    this.useLastChunk();
  }

  private useLastChunk(): void {
    this.last = this.chunks.at(-1)!;
    this.capacity = (this.chunks.length - 1) * CHUNK_POINTS + this.last.steps.length;
  }
}
