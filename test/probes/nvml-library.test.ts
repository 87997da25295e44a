import { expect, test, vi } from 'vitest';
import { loadNvml } from '../../src/probes/nvml/library.ts';

// A real load would find the driver on any machine that has one.
const load = vi.hoisted(() => vi.fn());
vi.mock('koffi', () => ({ config: () => ({}), load }));

test('only the versioned library is tried, and its absence is the reason', async () => {
  load.mockImplementation((name) => {
    throw new Error(
      `Failed to load shared library: ${name}: cannot open shared object file: No such file or directory`,
    );
  });
  expect(await loadNvml()).toEqual({ reason: 'no NVIDIA library found' });
  expect(load.mock.calls).toEqual([['libnvidia-ml.so.1']]);
});
