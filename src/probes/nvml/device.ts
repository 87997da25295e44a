// One GPU. Each field fails alone, and a sample holds only what the driver answered for it.
import type { GpuProcess, GpuSample, MigInstance } from '../../model/hardware.ts';
import { NvmlHandle } from './handle.ts';
import type { Nvml } from './library.ts';
import { IDENTITY_QUERIES, MAX_CLOCK_QUERIES, MEMORY_QUERIES, POLLED_QUERIES } from './queries.ts';
import { reasonFor, Status } from './status.ts';

/** No GPU has more than seven. This only limits the loop if the driver gives a wrong count. */
const MOST_MIG_SLOTS = 64;

export class NvmlDevice {
  private readonly handle: NvmlHandle;
  private lastProcesses?: GpuProcess[];

  constructor(
    private readonly nvml: Nvml,
    private readonly index: number,
    pointer: unknown,
  ) {
    this.handle = new NvmlHandle(nvml, pointer);
  }

  async sample(): Promise<GpuSample> {
    const { handle } = this;
    handle.loss = undefined;
    const identity: GpuSample = { index: this.index };
    for (const queries of IDENTITY_QUERIES) Object.assign(identity, await handle.askOnce(queries));
    const sample = { ...identity, ...(await handle.askOnce(MAX_CLOCK_QUERIES)) };
    for (const queries of POLLED_QUERIES) Object.assign(sample, await handle.ask(queries));
    if (await this.isInMigMode()) Object.assign(sample, await this.instances());
    else if (handle.isUnsupported(MEMORY_QUERIES)) sample.hasUnifiedMemory = true;
    const processes = sample.processes ?? (await handle.processes());

    if (handle.loss !== undefined) return { ...identity, lost: reasonFor(handle.loss), processes: this.lastProcesses };
    this.lastProcesses = processes;
    return processes ? { ...sample, processes } : sample;
  }

  private async isInMigMode(): Promise<boolean> {
    const [current, pending] = [Buffer.alloc(4), Buffer.alloc(4)];
    const status = await this.handle.call('nvmlDeviceGetMigMode', current, pending);
    return status === Status.success && current.readUInt32LE() === 1;
  }

  /** Without privileges, memory and processes can be read only from the instances. They can be rearranged at any time. */
  private async instances(): Promise<Pick<GpuSample, 'migInstances' | 'processes'>> {
    const migInstances: MigInstance[] = [];
    let processes: GpuProcess[] | undefined;
    const slots = Buffer.alloc(4);
    await this.handle.call('nvmlDeviceGetMaxMigDeviceCount', slots);
    for (let index = 0; index < Math.min(MOST_MIG_SLOTS, slots.readUInt32LE()); index++) {
      const pointer: unknown[] = [null];
      const status = await this.handle.callUncached('nvmlDeviceGetMigDeviceHandleByIndex', index, pointer);
      if (status !== Status.success) continue;
      const [handle, instance] = [new NvmlHandle(this.nvml, pointer[0]), { index }];
      for (const queries of [...IDENTITY_QUERIES, MEMORY_QUERIES]) Object.assign(instance, await handle.ask(queries));
      migInstances.push(instance);
      const own = await handle.processes();
      if (own) processes = [...(processes ?? []), ...own];
    }
    return processes ? { migInstances, processes } : { migInstances };
  }
}
