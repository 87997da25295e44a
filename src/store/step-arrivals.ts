// When steps reached us while we watched, which is the only clock of a log that holds no times.
import { Columns } from './columns.ts';
import { Points } from './points.ts';

/** A file is polled 4 times a second, so closer arrivals would time the polling. */
const LEAST_GAP_SEC = 2;
const BURST_BYTES = 4096;
const BURST_POINTS = 8;
/** No job prints this fast for long: the log is being copied or replayed. */
const COPY_BYTES_PER_SEC = 100_000;

interface Arrival {
  nowSec: number;
  step: number;
  pointCount: number;
  sizeBytes: number;
}

export class StepArrivals {
  /** The values are the times of arrival. NaN marks a burst, which says nothing of when its steps were taken. */
  readonly points = new Points();
  /** Where the step went back, with the index in `points` from which they come after that. */
  readonly falls: { index: number; step: number; stepBefore: number }[] = [];
  private readonly columns = new Columns();
  private last?: Arrival;
  private notedSec = -Infinity;

  add(arrival: Arrival): void {
    const { last, columns } = this;
    const { nowSec, step } = arrival;
    if (step === last?.step) return;
    this.last = arrival;
    // The first may have been on its way for a while.
    if (!last) return;
    if (step < last.step) this.falls.push({ index: columns.length, step, stepBefore: last.step });
    if (isBurst(last, arrival)) {
      if (this.notedSec === -Infinity) return;
      columns.append(step, Number.NaN, Number.NaN);
      this.notedSec = -Infinity;
    } else if (nowSec - this.notedSec >= LEAST_GAP_SEC) {
      columns.append(step, Number.NaN, nowSec);
      this.notedSec = nowSec;
    }
    this.points.replace([{ columns, from: 0, to: columns.length }]);
  }
}

function isBurst(before: Arrival, { nowSec, pointCount, sizeBytes }: Arrival): boolean {
  const [bytes, gapSec] = [sizeBytes - before.sizeBytes, nowSec - before.nowSec];
  if (bytes > COPY_BYTES_PER_SEC * gapSec) return true;
  return bytes >= BURST_BYTES && pointCount - before.pointCount >= BURST_POINTS && gapSec > LEAST_GAP_SEC;
}
