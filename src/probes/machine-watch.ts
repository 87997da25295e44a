// Keeps readings of this machine coming: its GPUs, or a dcgm-exporter's, and its CPU and memory.
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostSample } from '../model/hardware.ts';
import { Cgroup } from './cgroup.ts';
import { type HostReading, readDcgm } from './dcgm.ts';
import { readGpusOnce, watchGpus } from './gpu-watch.ts';
import { readHost, readSharedMemory } from './host.ts';

const HOST_INTERVAL_MS = 5000;
/** CPU load is the difference between two samples, and systeminformation caches a sample for 200 ms. */
const FIRST_CPU_READING_MS = 210;
/** The exporter itself collects only every 30 s, unless it was told otherwise. */
const DCGM_INTERVAL_MS = 5000;

export interface MachineListener {
  addGpus(reading: HostReading, nowSec: number): void;
  addHost(host: HostSample): void;
  /** The process whose limits count, if not our own. */
  readonly jobPid?: number;
}

export function watchMachine(listener: MachineListener, dcgmUrl?: string): { stop(): void } {
  const onReading = (reading: HostReading): void => listener.addGpus(reading, Date.now() / 1000);
  const cgroup = new Cgroup();
  const watches = [
    dcgmUrl ? repeat(async () => (await readDcgm(dcgmUrl)).forEach(onReading), DCGM_INTERVAL_MS) : watchGpus(onReading),
    repeat(async () => listener.addHost(await hostSample(cgroup, listener)), HOST_INTERVAL_MS, FIRST_CPU_READING_MS),
  ];
  return {
    stop() {
      for (const { stop } of watches) stop();
    },
  };
}

export async function readGpus(timeoutMs: number, dcgmUrl?: string): Promise<HostReading[]> {
  return dcgmUrl ? readDcgm(dcgmUrl) : [await readGpusOnce(timeoutMs)];
}

export async function readHostOnce(listener: Pick<MachineListener, 'jobPid'> = {}): Promise<HostSample> {
  const cgroup = new Cgroup();
  await hostSample(cgroup, listener);
  await sleep(FIRST_CPU_READING_MS);
  return hostSample(cgroup, listener);
}

async function hostSample(cgroup: Cgroup, { jobPid }: Pick<MachineListener, 'jobPid'>): Promise<HostSample> {
  const nowSec = performance.now() / 1000;
  const limits = (jobPid === undefined ? undefined : cgroup.read(jobPid, nowSec)) ?? cgroup.read('self', nowSec);
  return { ...(await readHost()), ...(await readSharedMemory()), cgroup: limits };
}

/** Each poll begins after the last has ended, so slow ones never pile up. */
function repeat(poll: () => Promise<void>, pauseMs: number, firstPauseMs = pauseMs): { stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  const run = async (nextPauseMs: number): Promise<void> => {
    await poll();
    if (!isStopped) timer = setTimeout(run, nextPauseMs, pauseMs);
  };
  void run(firstPauseMs);
  return {
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
