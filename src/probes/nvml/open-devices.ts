// Starts NVML and opens every device that will open, or says why there is none.
import { NvmlDevice } from './device.ts';
import type { NvmlCall } from './library.ts';
import { reasonFor, Status } from './status.ts';

export async function openDevices(call: NvmlCall): Promise<{ devices: NvmlDevice[] } | { reason: string }> {
  const initStatus = await call('nvmlInit_v2');
  if (initStatus !== Status.success) return { reason: reasonFor(initStatus) };

  const count = Buffer.alloc(4);
  const countStatus = await call('nvmlDeviceGetCount_v2', count);
  if (countStatus !== Status.success) return { reason: reasonFor(countStatus) };

  const devices: NvmlDevice[] = [];
  let reason = 'the NVIDIA driver sees no GPUs';
  for (let index = 0; index < count.readUInt32LE(); index++) {
    const handle: unknown[] = [null];
    // The count includes devices that are closed to us, such as another job's on a shared node.
    const status = await call('nvmlDeviceGetHandleByIndex_v2', index, handle);
    if (status === Status.success) devices.push(new NvmlDevice(call, index, handle[0]));
    else reason = reasonFor(status);
  }
  return devices.length > 0 ? { devices } : { reason };
}
