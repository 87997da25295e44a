import type { PointBlock } from '../model/sink.ts';
import { CHUNK_POINTS, releaseColumn, shareColumn, takeColumn } from './column-pool.ts';
import type { Extent } from './extent.ts';

export const POINT_BYTES = 24;

export interface Chunk extends PointBlock {
  /** Filled in from condensed points, so most are stand-ins. */
  readonly isResampled?: boolean;
  /** How many of its columns another chunk held first. */
  readonly borrowed?: number;
  /** Cached for a full chunk. */
  extent?: Extent;
}

let allocatedPoints = 0;

/** The bytes ever allocated for points. When this has grown, memory use is worth counting again. */
export const allocatedBytes = (): number => allocatedPoints * POINT_BYTES;

export function newChunk(capacity: number): Chunk {
  allocatedPoints += capacity;
  const all = capacity < CHUNK_POINTS ? new Float64Array(3 * capacity) : undefined;
  const column = (at: number): Float64Array => all?.subarray(at * capacity, (at + 1) * capacity) ?? takeColumn();
  return { steps: column(0), walls: column(1), values: column(2), borrowed: 0, extent: undefined };
}

export function copyOf({ steps, walls, values }: Chunk, capacity: number): Chunk {
  const copy = newChunk(capacity);
  copy.steps.set(steps);
  copy.walls.set(walls);
  copy.values.set(values);
  return copy;
}

/** The same points, in a chunk that must not be written to. */
export function sealed(full: Chunk): Chunk {
  const [steps, walls] = [shareColumn(full.steps), shareColumn(full.walls)];
  const borrowed = Number(steps !== full.steps) + Number(walls !== full.walls);
  return { steps, walls, values: full.values, borrowed, extent: full.extent };
}

/** For a chunk that will never be read again. */
export function release({ steps, walls, values }: Chunk): void {
  for (const column of [steps, walls, values]) releaseColumn(column);
}
