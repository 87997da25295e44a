import { expect, test } from 'vitest';
import { NvmlDevice } from '../../src/probes/nvml/device.ts';
import type { NvmlFunction } from '../../src/probes/nvml/library.ts';
import { Status } from '../../src/probes/nvml/status.ts';

/** Every byte of every answer is 1, unless the function is given a failing status. */
function fakeDevice(statuses: Partial<Record<NvmlFunction, number>>) {
  const calls: NvmlFunction[] = [];
  const call = async (name: NvmlFunction, ...args: unknown[]) => {
    calls.push(name);
    args.find(Buffer.isBuffer)?.fill(1);
    return statuses[name] ?? Status.success;
  };
  const callCount = (name: NvmlFunction) => calls.filter((called) => called === name).length;
  return { device: new NvmlDevice({ call, exports: () => false }, 0, 'handle'), callCount };
}

test('names and unsupported fields are asked for once, the rest every time', async () => {
  const { device, callCount } = fakeDevice({ nvmlDeviceGetPowerUsage: Status.notSupported });
  await device.sample();
  const sample = await device.sample();
  expect(sample).toHaveProperty('name');
  expect(sample).not.toHaveProperty('powerWatts');
  expect(callCount('nvmlDeviceGetName')).toBe(1);
  expect(callCount('nvmlDeviceGetPowerUsage')).toBe(1);
  expect(callCount('nvmlDeviceGetUtilizationRates')).toBe(2);
});

test('a passing failure leaves a gap, filled neither by the last value nor by the older call', async () => {
  const statuses = { nvmlDeviceGetMemoryInfo_v2: Status.success as number };
  const { device } = fakeDevice(statuses);
  expect(await device.sample()).toHaveProperty('memoryUsedBytes');
  statuses.nvmlDeviceGetMemoryInfo_v2 = Status.timeout;
  expect(await device.sample()).not.toHaveProperty('memoryUsedBytes');
  statuses.nvmlDeviceGetMemoryInfo_v2 = Status.success;
  expect(await device.sample()).toHaveProperty('memoryUsedBytes');
});

test('a name that was not ready is asked for again', async () => {
  const statuses = { nvmlDeviceGetName: Status.notReady as number };
  const { device } = fakeDevice(statuses);
  expect(await device.sample()).not.toHaveProperty('name');
  statuses.nvmlDeviceGetName = Status.success;
  expect(await device.sample()).toHaveProperty('name');
});
