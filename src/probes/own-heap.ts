// V8 lets garbage grow to three times what is alive before it collects. With a large heap that takes too much memory.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_BYTES = 96e6;
let isLimited = false;

/** Call now and then while much is being read. */
export function limitGarbage(): void {
  if (isLimited || getHeapStatistics().used_heap_size < LARGE_BYTES) return;
  setFlagsFromString('--heap-growing-percent=15');
  isLimited = true;
}
