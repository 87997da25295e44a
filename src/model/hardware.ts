// A reading that the driver or the host cannot give is missing, never 0.

export interface GpuSample {
  index: number;
  uuid?: string;
  name?: string;
  utilizationPercent?: number;
  memoryUsedBytes?: number;
  memoryTotalBytes?: number;
  temperatureC?: number;
  powerWatts?: number;
  powerLimitWatts?: number;
}

export interface GpuReading {
  source?: 'nvml';
  /** Why `gpus` is empty, in a few words that fit on one line of the screen. */
  reason?: string;
  gpus: GpuSample[];
}

export interface HostSample {
  cpuPercent?: number;
  memoryUsedBytes?: number;
  memoryTotalBytes?: number;
}
