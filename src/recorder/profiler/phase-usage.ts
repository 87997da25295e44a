// The figures of one phase so far.
import { availableParallelism, cpus } from 'node:os';
import { monotonicEpochUs } from '../clock.ts';

export interface ProcessSample {
  atUs: number;
  /** Of all threads, since the process began. */
  cpuUs: number;
  residentBytes: number;
}

export function sampleProcess(): ProcessSample {
  const { user, system } = process.cpuUsage();
  return { atUs: monotonicEpochUs(), cpuUs: user + system, residentBytes: process.memoryUsage.rss() };
}

export const machineCores = (): number => cpus().length || availableParallelism();

class Gauge {
  private count = 0;
  private total = 0;
  private max = 0;

  add(value: number): void {
    this.count++;
    this.total += value;
    this.max = Math.max(this.max, value);
  }

  figures() {
    return this.count === 0 ? undefined : { mean: this.total / this.count, max: this.max };
  }
}

export class PhaseUsage {
  readonly gpuMemoryBytes = new Gauge();
  private readonly memoryBytes = new Gauge();
  private peakCpuPercent = 0;
  private last: ProcessSample;

  constructor(
    private readonly first: ProcessSample,
    private readonly cores: number,
  ) {
    this.last = first;
    this.memoryBytes.add(first.residentBytes);
  }

  add(sample: ProcessSample): void {
    this.peakCpuPercent = Math.max(this.peakCpuPercent, this.cpuPercent(this.last, sample));
    this.finish(sample);
  }

  /**
   * Takes the last sample. Unlike `add` it sets no CPU peak, since the last interval can be too short to measure one.
   */
  finish(sample: ProcessSample): void {
    this.memoryBytes.add(sample.residentBytes);
    this.last = sample;
  }

  figures() {
    const mean = this.cpuPercent(this.first, this.last);
    return {
      duration_sec: (this.last.atUs - this.first.atUs) / 1e6,
      cpu_percent: this.last === this.first ? undefined : { mean, max: Math.max(mean, this.peakCpuPercent) },
      memory_bytes: this.memoryBytes.figures(),
      gpu_memory_bytes: this.gpuMemoryBytes.figures(),
    };
  }

  /** This process's share of all the machine's cores, so at most 100. Ludwig's profiler defines it the same way. */
  private cpuPercent(from: ProcessSample, to: ProcessSample): number {
    return Math.min(100, (100 * (to.cpuUs - from.cpuUs)) / Math.max(to.atUs - from.atUs, 1) / this.cores);
  }
}
