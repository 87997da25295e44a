// The memory in use on the job's GPUs. It comes from the monitor's probe process, so no driver call can hang the job.
import { type ChildProcess, fork } from 'node:child_process';
import { type GpuReading, type GpuSample, isListedIn } from '../../model/hardware.ts';

/** Each reading is several calls into the driver for each GPU. */
const SHORTEST_INTERVAL_MS = 100;
/** Phases often follow one another, and the probe is slow to start. */
const LINGER_MS = 10_000;

export class GpuMemory {
  private probe: ChildProcess | undefined;
  private stopTimer: NodeJS.Timeout | undefined;

  constructor(private readonly onReading: (usedBytes: number) => void) {}

  /** On a host with no GPU the probe exits at once, and is not started again until after `stop`. */
  start(intervalMs: number): void {
    clearTimeout(this.stopTimer);
    this.probe ??= fork(new URL('./probe.js', import.meta.url), [String(Math.max(intervalMs, SHORTEST_INTERVAL_MS))], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
      .on('message', ({ gpus }: GpuReading) => {
        const usedBytes = visibleMemoryBytes(gpus, process.env.CUDA_VISIBLE_DEVICES);
        if (usedBytes !== undefined) this.onReading(usedBytes);
      })
      // Without a probe, GPU memory stays unknown.
      .on('error', () => {});
  }

  stopSoon(): void {
    this.stopTimer = setTimeout(() => this.stop(), LINGER_MS).unref();
  }

  stop(): void {
    this.probe?.kill('SIGKILL');
    this.probe = undefined;
  }
}

/** Unknown unless every GPU that the job may use has answered. */
export function visibleMemoryBytes(gpus: readonly GpuSample[], visibleDevices: string | undefined): number | undefined {
  const visible = gpus.filter((gpu) => visibleDevices === undefined || isListedIn(visibleDevices, gpu));
  const totalBytes = visible.reduce((sum, { memoryUsedBytes = Number.NaN }) => sum + memoryUsedBytes, 0);
  return visible.length > 0 && Number.isFinite(totalBytes) ? totalBytes : undefined;
}
