// The memory that scalar-run.wat works in. Two threads can share it: each scan writes only to its own region, a lane.
import { CRC_TABLES } from '../framing/crc32c.ts';
import { SHORT_LENGTH_CRCS } from './record-frame.ts';

export const LANES = 9;
export const MOST_INPUT_BYTES = 1024 * 1024 + 4096;
export const MOST_POINTS = 4096;
export const TAG_BYTES = 20;
const MOST_TAGS = 2048;
const [SLOTS_BYTES, POINT_BYTES, PAGE_BYTES] = [4 * 4096, 24, 65_536];

/** The addresses that one instance of the module imports. */
export type Lane = Record<'lengthCrcs' | 'slots' | 'tags' | 'tagsEnd' | 'points' | 'pointsEnd' | 'columns', number>;

const lengthCrcs = CRC_TABLES.byteLength;
const FIRST_LANE = lengthCrcs + SHORT_LENGTH_CRCS.byteLength;
const LANE_BYTES = SLOTS_BYTES + MOST_TAGS * TAG_BYTES + MOST_POINTS * (POINT_BYTES + 3 * 8);

export const INPUT = FIRST_LANE + LANES * LANE_BYTES;

export const LAYOUT: Lane[] = Array.from({ length: LANES }, (_, lane) => {
  const slots = FIRST_LANE + lane * LANE_BYTES;
  const tags = slots + SLOTS_BYTES;
  const points = tags + MOST_TAGS * TAG_BYTES;
  const columns = points + MOST_POINTS * POINT_BYTES;
  return { lengthCrcs, slots, tags, tagsEnd: points, points, pointsEnd: columns, columns };
});

export function newScanMemory(): WebAssembly.Memory {
  const pages = Math.ceil((INPUT + MOST_INPUT_BYTES) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  new Int32Array(memory.buffer).set([...CRC_TABLES, ...SHORT_LENGTH_CRCS]);
  return memory;
}
