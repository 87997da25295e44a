import { beforeEach, expect, test, vi } from 'vitest';

const { currentLoad, mem } = vi.hoisted(() => ({ currentLoad: vi.fn(), mem: vi.fn() }));
vi.mock('systeminformation/cpu-current-load', () => ({ currentLoad }));
vi.mock('systeminformation/darwin/mem', () => ({ mem }));
vi.mock('systeminformation/linux/mem', () => ({ mem }));

const MEMORY = { memoryUsedBytes: 300, memoryTotalBytes: 1000 };

let readHost: typeof import('../../src/probes/host.ts').readHost;

function setLoad(busyMs: number, idleMs: number): void {
  const percent = (100 * busyMs) / (busyMs + idleMs || 1);
  currentLoad.mockResolvedValue({ currentLoad: percent, rawCurrentLoad: busyMs, rawCurrentLoadIdle: idleMs });
}

beforeEach(async () => {
  vi.resetModules();
  vi.resetAllMocks();
  setLoad(1e6, 9e6);
  mem.mockResolvedValue({ total: 1000, used: 950, available: 700 });
  ({ readHost } = await import('../../src/probes/host.ts'));
});

test('the average since boot is never reported, even when a cache repeats it', async () => {
  expect(await readHost()).toStrictEqual(MEMORY);
  expect(await readHost()).toStrictEqual(MEMORY);
  setLoad(750, 250);
  expect(await readHost()).toStrictEqual({ ...MEMORY, cpuPercent: 75 });
});

test('an idle CPU reads 0, and counters that stand still give no reading', async () => {
  await readHost();
  setLoad(0, 1000);
  expect(await readHost()).toHaveProperty('cpuPercent', 0);
  setLoad(0, 0);
  expect(await readHost()).not.toHaveProperty('cpuPercent');
});

test('CPU and memory each survive a failure of the other', async () => {
  await readHost();
  setLoad(500, 500);
  mem.mockRejectedValueOnce(new Error('unreadable'));
  expect(await readHost()).toStrictEqual({ cpuPercent: 50 });
  currentLoad.mockRejectedValueOnce(new Error('unreadable'));
  expect(await readHost()).toStrictEqual(MEMORY);
});

test('overlapping calls share one sample', async () => {
  await Promise.all([readHost(), readHost()]);
  expect(currentLoad).toHaveBeenCalledOnce();
});
