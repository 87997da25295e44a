import { MICROSECONDS, NANOSECONDS } from '../common.ts';

const YEAR_2000_SEC = 946_684_800;
const YEAR_2200_SEC = 7_258_118_400;

export const NO_TIME = 'a span event without a time';

/** Turns `ts` into Unix seconds. Many writers count from boot or from the start of the trace, which gives NaN. */
export function clockFrom(baseNanoseconds: number): (micros: number) => number {
  return (micros) => {
    const sec = baseNanoseconds / NANOSECONDS + micros / MICROSECONDS;
    return sec >= YEAR_2000_SEC && sec < YEAR_2200_SEC ? sec : Number.NaN;
  };
}
