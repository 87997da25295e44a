// A reading that the driver or the host cannot give is missing, never 0.

/** What holds a GPU's clock down. `power_cap` is normal for a busy GPU; the others are faults. */
export const THROTTLE_REASONS = ['power_cap', 'hardware_slowdown', 'thermal', 'power_brake'] as const;

export type ThrottleReason = (typeof THROTTLE_REASONS)[number];

export interface GpuProcess {
  /** The host's, which inside a container matches nothing or a stranger. */
  pid: number;
  memoryBytes?: number;
  /** These come from /proc, so they are missing in a container, and the rank also for another user's process. */
  name?: string;
  parentPid?: number;
  rank?: number;
  slurmJob?: string;
}

export interface MigInstance {
  index: number;
  uuid?: string;
  name?: string;
  memoryUsedBytes?: number;
  memoryTotalBytes?: number;
}

export interface GpuSample {
  index: number;
  uuid?: string;
  name?: string;
  /** Set when the driver has lost it. It then has no readings, and its processes are those last seen. */
  lost?: string;
  utilizationPercent?: number;
  memoryUsedBytes?: number;
  memoryTotalBytes?: number;
  /** It has no memory of its own, so the figures above are the host's. */
  hasUnifiedMemory?: boolean;
  temperatureC?: number;
  powerWatts?: number;
  powerLimitWatts?: number;
  smClockMhz?: number;
  maxSmClockMhz?: number;
  throttleReasons?: ThrottleReason[];
  /** Those on its MIG instances included. */
  processes?: GpuProcess[];
  migInstances?: MigInstance[];
}

export const GPU_SOURCES = ['nvml', 'nvidia-smi', 'systeminformation', 'dcgm'] as const;

export interface GpuReading {
  source?: (typeof GPU_SOURCES)[number];
  /** Why `gpus` is empty, in a few words that fit on one line of the screen. */
  reason?: string;
  gpus: GpuSample[];
}

/** Use against a cgroup's limits. A pair is missing where there is no limit below the host's own size. */
export interface CgroupSample {
  /** Of `cpuLimitCores`. */
  cpuPercent?: number;
  cpuLimitCores?: number;
  memoryUsedBytes?: number;
  memoryLimitBytes?: number;
}

export interface HostSample {
  cpuPercent?: number;
  memoryUsedBytes?: number;
  memoryTotalBytes?: number;
  cgroup?: CgroupSample;
}

/** A GPU's latest reading, with what the readings before it add. */
export interface TrackedGpu extends GpuSample {
  /** Oldest first. A missed reading is NaN. */
  utilizationHistory: number[];
  powerHistory: number[];
  /** How long it has done next to nothing, if it does so now. */
  idleSec?: number;
  /** Of the last minute's readings, the share that a fault throttled. */
  throttledShare?: number;
  /** Set while its memory in use climbs step by step. */
  memoryGrowth?: { bytes: number; overSec: number };
  /** The launcher gave it to the job that the probe runs in. */
  isAllotted?: boolean;
}

/** One machine: this host, or one whose `trainwatch probe` writes to the log directory. */
export interface NodeReading extends GpuReading {
  name: string;
  hostname?: string;
  /** Read directly, not from a probe's file. */
  isLocal: boolean;
  /** When it was read, by this host's clock. */
  readSec: number;
  /** Unless `live`, its figures are old and must not be shown as current. `ended`: its probe was told to stop. */
  state: 'live' | 'silent' | 'ended';
  gpus: TrackedGpu[];
  host?: HostSample;
}

export interface JobGpu extends TrackedGpu {
  /** Missing where nothing shows whose it is. */
  isJobs?: boolean;
  rank?: number;
  /** Held by processes that are not the job's. */
  othersMemoryBytes?: number;
}

export interface JobNode extends NodeReading {
  gpus: JobGpu[];
}

export interface Storage {
  /** Where the checkpoints go, or else the logs. */
  folder: string;
  freeBytes?: number;
  /** `savedSec` is by the file system's clock. */
  checkpoint?: { name: string; savedSec: number; sizeBytes?: number };
}

/** All that is known of the machines under one job. The engine keeps it as `engine.hardware.report`. */
export interface HardwareReport {
  nodes: JobNode[];
  storage?: Storage;
}
