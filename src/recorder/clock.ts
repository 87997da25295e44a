/** Whole microseconds since the Unix epoch. */
export type Clock = () => number;

/** Anchored to the wall clock once, at process start, so a time adjustment cannot change a duration. */
export const monotonicEpochUs: Clock = () => Math.round((performance.timeOrigin + performance.now()) * 1000);
