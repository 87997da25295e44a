// The last resort: systeminformation, which also reads other makers' GPUs. It starts several programs each time.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type GpuReading, type GpuSample, MIB } from '../model/hardware.ts';

const PAUSE_MS = 2000;

export async function* otherReadings(hasDevice: () => boolean = hasGpuDevice): AsyncGenerator<GpuReading, undefined> {
  if (!hasDevice()) return;
  const { gpu: listControllers } = await import('systeminformation/linux/gpu');
  const inBytes = (mib: number | undefined): number | undefined => mib && mib * MIB;
  while (true) {
    // A server's display adapter has no load to report.
    const measured = (await listControllers()).filter((each) => each.memoryTotal || each.utilizationGpu !== undefined);
    const gpus = measured.map(
      (each, index): GpuSample => ({
        index,
        name: each.name ?? each.model,
        utilizationPercent: each.utilizationGpu,
        memoryUsedBytes: inBytes(each.memoryUsed),
        memoryTotalBytes: inBytes(each.memoryTotal),
        temperatureC: each.temperatureGpu,
        powerWatts: each.powerDraw,
        powerLimitWatts: each.powerLimit,
        smClockMhz: each.clockCore,
      }),
    );
    if (gpus.length === 0) return;
    yield { source: 'systeminformation', gpus };
    await sleep(PAUSE_MS);
  }
}

function hasGpuDevice(): boolean {
  return process.platform === 'linux' && readdirSync('/dev').some((name) => /^(dri|kfd|nvidia\d+|nvgpu)$/.test(name));
}
