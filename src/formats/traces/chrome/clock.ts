const MICROSECONDS = 1e6;
const YEAR_2000_SEC = 946_684_800;
const YEAR_2200_SEC = 7_258_118_400;

/** Turns `ts` into Unix seconds. Many writers count from boot or from the start of the trace, which gives NaN. */
export function clockFrom(baseNanoseconds: number): (micros: number) => number {
  return (micros) => {
    const sec = baseNanoseconds / 1e9 + micros / MICROSECONDS;
    return sec >= YEAR_2000_SEC && sec < YEAR_2200_SEC ? sec : Number.NaN;
  };
}
