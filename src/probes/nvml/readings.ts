// Starts NVML and reads every device that will open, or says why there is none.
import type { GpuReading, GpuSample } from '../../model/hardware.ts';
import { NvmlDevice } from './device.ts';
import { loadNvml, type Nvml } from './library.ts';
import { isLoss, reasonFor, Status } from './status.ts';

type Device = Pick<NvmlDevice, 'sample'>;

export async function* nvmlReadings(): AsyncGenerator<GpuReading, string> {
  const nvml = await loadNvml();
  const devices = 'reason' in nvml ? nvml.reason : await openDevices(nvml);
  if (typeof devices === 'string') return devices;
  while (true) {
    const gpus: GpuSample[] = [];
    // One call at a time, so that a stuck driver holds one thread and no queue.
    for (const device of devices) gpus.push(await device.sample());
    yield { source: 'nvml', gpus };
  }
}

async function openDevices(nvml: Nvml): Promise<Device[] | string> {
  const initStatus = await nvml.call('nvmlInit_v2');
  if (initStatus !== Status.success) return reasonFor(initStatus);

  const count = Buffer.alloc(4);
  const countStatus = await nvml.call('nvmlDeviceGetCount_v2', count);
  if (countStatus !== Status.success) return reasonFor(countStatus);

  const devices: Device[] = [];
  let reason = 'the NVIDIA driver sees no GPUs';
  for (let index = 0; index < count.readUInt32LE(); index++) {
    const pointer: unknown[] = [null];
    // The count includes devices that are closed to us, such as another job's on a shared node.
    const status = await nvml.call('nvmlDeviceGetHandleByIndex_v2', index, pointer);
    if (status === Status.success) devices.push(new NvmlDevice(nvml, index, pointer[0]));
    else if (isLoss(status)) devices.push({ sample: async () => ({ index, lost: reasonFor(status) }) });
    else reason = reasonFor(status);
  }
  return devices.length > 0 ? devices : reason;
}
