// CPU and memory of the whole host, whatever cgroup this process is in.

import { statfs } from 'node:fs/promises';
import { currentLoad } from 'systeminformation/cpu-current-load';
import { mem as darwinMem } from 'systeminformation/darwin/mem';
import { mem as linuxMem } from 'systeminformation/linux/mem';
import { clamp } from '../model/clamp.ts';
import type { HostSample } from '../model/hardware.ts';

type Load = Awaited<ReturnType<typeof currentLoad>>;

// systeminformation keeps one CPU baseline per process, so what we know of it is per process too.
let sinceBoot: Load | undefined;
let inFlight: Promise<HostSample> | undefined;

/** `cpuPercent` is the load since the previous call, so the first has none. What cannot be read is missing. */
export async function readHost(): Promise<HostSample> {
  // Overlapping calls would move the baseline under each other.
  inFlight ??= sampleHost().finally(() => {
    inFlight = undefined;
  });
  return inFlight;
}

async function sampleHost(): Promise<HostSample> {
  const parts = await Promise.allSettled([readCpu(), readMemory()]);
  return Object.assign({}, ...parts.map((part) => (part.status === 'fulfilled' ? part.value : {})));
}

async function readCpu(): Promise<HostSample> {
  const load = await currentLoad();
  sinceBoot ??= load;
  // The first answer averages over the host's uptime, and is repeated from a cache for 200 ms.
  const isSinceBoot =
    load.rawCurrentLoad === sinceBoot.rawCurrentLoad && load.rawCurrentLoadIdle === sinceBoot.rawCurrentLoadIdle;
  // Some sandboxes have counters that never move, which is not an idle CPU.
  const hasTicked = load.rawCurrentLoad + load.rawCurrentLoadIdle > 0;
  if (isSinceBoot || !hasTicked) return {};
  return { cpuPercent: clamp(load.currentLoad, 0, 100) };
}

export async function readMemory(): Promise<HostSample> {
  // `systeminformation/mem` picks its platform by a dynamic import that breaks in a split bundle. Without /proc, the
  // Linux reader gives Node's own figures.
  const { total, available } = await (process.platform === 'darwin' ? darwinMem() : linuxMem());
  // `used` would count the page cache, which a data loader soon fills.
  return total > 0 ? { memoryUsedBytes: total - available, memoryTotalBytes: total } : {};
}

/** Empty on a system with no /dev/shm. */
export async function readSharedMemory(): Promise<HostSample> {
  const { blocks, bfree, bsize } = await statfs('/dev/shm').catch(() => ({ blocks: 0, bfree: 0, bsize: 0 }));
  return blocks > 0 ? { sharedMemoryUsedBytes: (blocks - bfree) * bsize, sharedMemoryTotalBytes: blocks * bsize } : {};
}
