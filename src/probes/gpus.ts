// Reads the local GPUs. A driver can hang or crash its caller, so this belongs in a process of its own.
import type { GpuReading, GpuSample } from '../model/hardware.ts';
import { loadNvml } from './nvml/library.ts';
import { openDevices } from './nvml/open-devices.ts';

/** Takes a reading each time one is asked for. With no GPU to read, it gives the reason once and ends. */
export async function* gpuReadings(): AsyncGenerator<GpuReading> {
  const library = await loadNvml();
  const opened = 'reason' in library ? library : await openDevices(library.call);
  if ('reason' in opened) {
    yield { reason: opened.reason, gpus: [] };
    return;
  }
  while (true) {
    const gpus: GpuSample[] = [];
    // One call at a time, so that a stuck driver holds one thread and no queue.
    for (const device of opened.devices) gpus.push(await device.sample());
    yield { source: 'nvml', gpus };
  }
}
