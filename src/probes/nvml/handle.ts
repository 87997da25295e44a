// A GPU or a MIG instance to make NVML calls on. It remembers what the driver refuses, and does not ask again.
import type { GpuProcess } from '../../model/hardware.ts';
import type { Nvml, NvmlFunction } from './library.ts';
import { decodeProcesses, LARGEST_ENTRY_BYTES, processCalls } from './processes.ts';
import type { Alternatives, GpuFields } from './queries.ts';
import { isLastingFailure, isLoss, Status } from './status.ts';

const MOST_PROCESSES = 4096;

export class NvmlHandle {
  /** The status with which the driver last said that the GPU is gone. Calls stop until it is cleared. */
  loss?: number;
  private readonly refusals = new Map<NvmlFunction, number>();
  private readonly constants = new Map<Alternatives, GpuFields>();
  private processRoom = 16;

  constructor(
    private readonly nvml: Nvml,
    private readonly pointer: unknown,
  ) {}

  async call(name: NvmlFunction, ...args: unknown[]): Promise<number> {
    const status = this.loss ?? this.refusals.get(name) ?? (await this.callUncached(name, ...args));
    if (isLastingFailure(status)) this.refusals.set(name, status);
    return status;
  }

  /** For a call whose refusal holds only for these arguments, such as one MIG slot that is closed to us. */
  async callUncached(name: NvmlFunction, ...args: unknown[]): Promise<number> {
    const status = this.loss ?? (await this.nvml.call(name, this.pointer, ...args));
    if (isLoss(status)) this.loss = status;
    return status;
  }

  isUnsupported(alternatives: Alternatives): boolean {
    return this.refusals.get(alternatives.at(-1)!.name) === Status.notSupported;
  }

  async ask(alternatives: Alternatives): Promise<GpuFields | undefined> {
    for (const query of alternatives) {
      const answer = Buffer.alloc(query.answerBytes);
      if (query.structVersion) answer.writeUInt32LE(query.answerBytes | (query.structVersion << 24));
      const status = await this.call(query.name, ...(query.args?.(answer) ?? [answer]));
      if (status === Status.success) return query.decode(answer);
      // After a temporary failure the value is left out. The older call measures differently, so using it would make a
      // jump.
      if (!isLastingFailure(status)) return undefined;
    }
    return undefined;
  }

  async askOnce(alternatives: Alternatives): Promise<GpuFields | undefined> {
    const fields = this.constants.get(alternatives) ?? (await this.ask(alternatives));
    if (fields) this.constants.set(alternatives, fields);
    return fields;
  }

  async processes(): Promise<GpuProcess[] | undefined> {
    for (const [name, entryBytes] of processCalls(this.nvml)) {
      const [count, entries] = [Buffer.alloc(4), Buffer.alloc(this.processRoom * LARGEST_ENTRY_BYTES)];
      count.writeUInt32LE(this.processRoom);
      const status = await this.call(name, count, entries);
      if (status === Status.success)
        return decodeProcesses(entries, Math.min(this.processRoom, count.readUInt32LE()), entryBytes);
      if (status === Status.insufficientSize && this.processRoom < MOST_PROCESSES) {
        this.processRoom = Math.min(MOST_PROCESSES, 2 * Math.max(this.processRoom, count.readUInt32LE()));
        return this.processes();
      }
      if (!isLastingFailure(status)) return undefined;
    }
    return undefined;
  }
}
