export interface MeanAndMax {
  mean?: number;
  max?: number;
}

/** What a profiler measured over one named stretch of a job, such as preprocessing. */
export interface Phase {
  tag: string;
  /** Counts earlier phases with this tag. Parts with the same tag and index are one phase. */
  index: number;
  /** Its end is not in the log: it is running, or its job was killed. The figures are those so far. */
  isOpen?: boolean;
  durationSec?: number;
  /** The process's share of the whole machine. */
  cpuPercent?: MeanAndMax;
  memoryBytes?: MeanAndMax;
  /** Summed over the devices. */
  gpuMemoryBytes?: MeanAndMax;
}
