/** `low` wins where it is above `high`, as for an index into an empty list. */
export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
