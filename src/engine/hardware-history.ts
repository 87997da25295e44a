import type { GpuReading, HostSample } from '../model/hardware.ts';
import type { HardwareView } from '../model/snapshot.ts';

const HISTORY_READINGS = 40;

/** The latest readings, with each GPU's recent utilisation. A missed reading is NaN in it. */
export class HardwareHistory {
  view: HardwareView = { gpus: [] };

  addGpus({ gpus, reason }: GpuReading): void {
    const withHistory = gpus.map((gpu) => {
      const before = this.view.gpus.find(({ uuid, index }) => uuid === gpu.uuid && index === gpu.index);
      const history = [...(before?.utilizationHistory ?? []), gpu.utilizationPercent ?? Number.NaN];
      return { ...gpu, utilizationHistory: history.slice(-HISTORY_READINGS) };
    });
    this.view = { ...this.view, gpus: withHistory, reason };
  }

  addHost(host: HostSample): void {
    this.view = { ...this.view, host };
  }
}
