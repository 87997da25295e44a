import { expect, test } from 'vitest';
import { visibleMemoryBytes } from '../../src/recorder/profiler/gpu-memory.ts';

const GPUS = [
  { index: 0, uuid: 'GPU-aa11', memoryUsedBytes: 1 },
  { index: 1, uuid: 'GPU-bb22', memoryUsedBytes: 20 },
  { index: 2, uuid: 'GPU-cc33' },
];

test.each([
  ['1', 20],
  ['0, 1', 21],
  ['GPU-aa', 1],
  ['', undefined],
  ['-1', undefined],
  ['1,2', undefined],
  [undefined, undefined],
])('with CUDA_VISIBLE_DEVICES=%s the memory in use is %s', (devices, bytes) => {
  expect(visibleMemoryBytes(GPUS, devices)).toBe(bytes);
});
