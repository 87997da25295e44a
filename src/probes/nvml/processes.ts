// The layouts of NVML's list of processes.
import type { GpuProcess } from '../../model/hardware.ts';
import type { Nvml, NvmlFunction } from './library.ts';

export const LARGEST_ENTRY_BYTES = 32;
const UNKNOWN_BYTES = 0xffff_ffff_ffff_ffffn;

type ProcessCall = [name: NvmlFunction, entryBytes: number];

const callsByLibrary = new WeakMap<Nvml, ProcessCall[]>();

/** Newest first. */
export function processCalls(nvml: Nvml): ProcessCall[] {
  if (!callsByLibrary.has(nvml)) {
    // Some drivers of the 535 series lengthened the entry without renaming the call. They are known by the symbols they export.
    const isLengthened =
      nvml.exports('nvmlDeviceGetConfComputeMemSizeInfo') && !nvml.exports('nvmlDeviceGetRunningProcessDetailList');
    callsByLibrary.set(nvml, [
      ['nvmlDeviceGetComputeRunningProcesses_v3', isLengthened ? LARGEST_ENTRY_BYTES : 24],
      ['nvmlDeviceGetComputeRunningProcesses_v2', 24],
      ['nvmlDeviceGetComputeRunningProcesses', 16],
    ]);
  }
  return callsByLibrary.get(nvml)!;
}

export function decodeProcesses(entries: Buffer, count: number, entryBytes: number): GpuProcess[] {
  return Array.from({ length: count }, (_, at) => {
    const [pid, bytes] = [entries.readUInt32LE(at * entryBytes), entries.readBigUInt64LE(at * entryBytes + 8)];
    return bytes === UNKNOWN_BYTES ? { pid } : { pid, memoryBytes: Number(bytes) };
  });
}
