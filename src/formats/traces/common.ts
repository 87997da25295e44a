// What the trace formats share.

/** In a second. */
export const MICROSECONDS = 1e6;
export const NANOSECONDS = 1e9;

/** Stands for the name of a span or phase that has none. */
export const UNNAMED = '(unnamed)';
