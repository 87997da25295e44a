import { expect, test, vi } from 'vitest';
import { otherReadings } from '../../src/probes/other-gpus.ts';

const { gpu } = vi.hoisted(() => ({ gpu: vi.fn() }));
vi.mock('systeminformation/linux/gpu', () => ({ gpu }));

test('a display adapter is no GPU, and what systeminformation omits stays unknown', async () => {
  gpu.mockResolvedValue([{ model: 'ASPEED Graphics' }, { model: 'Instinct MI210', memoryTotal: 2, memoryUsed: 0 }]);
  expect((await otherReadings(() => true).next()).value).toEqual({
    source: 'systeminformation',
    gpus: [{ index: 0, name: 'Instinct MI210', memoryTotalBytes: 2 * 1024 * 1024, memoryUsedBytes: 0 }],
  });
});

test('with no GPU device, no program is started', async () => {
  gpu.mockClear();
  expect((await otherReadings(() => false).next()).done).toBe(true);
  expect(gpu).not.toHaveBeenCalled();
});
