/** Over finite values: population `std`, and percentiles by inclusive linear interpolation. */
export interface MetricStats {
  mean: number;
  min: number;
  max: number;
  std: number;
  t95: number;
  t99: number;
}

export const STAT_NAMES = ['mean', 'min', 'max', 'std', 't95', 't99'] as const;

export interface Summary {
  /** Includes the non-finite values. */
  count: number;
  nonFinite: number;
  /** Missing when no value is finite. */
  stats?: MetricStats;
  /** Whether t95 and t99 are estimates. */
  approximate: boolean;
  /** Whether mean and std are too, because some of the points were condensed before they were counted. */
  isRough?: boolean;
}

/** A series cut into buckets in order. Keeping both extremes of each is what lets a spike survive. */
export interface SparklineBuckets {
  /** NaN for a bucket with no finite value. */
  low: Float64Array;
  high: Float64Array;
  /** 1 where a bucket holds NaN or an infinity. */
  nonFinite: Uint8Array;
}

/** The newest N points, or all of them. */
export type Window = number | 'all';
