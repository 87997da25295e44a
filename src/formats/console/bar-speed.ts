// Step times from a progress bar. Its rate is more exact than its clock, which counts whole seconds. But a resumed
// job's bar jumps to the checkpoint's step, and the rate, a moving average, is then wrong for minutes. After such a
// jump the clock is used until the two agree.
import type { Sink } from '../../model/sink.ts';
import type { Bar } from './tqdm.ts';

export const BAR_STEP_TIME_TAG = 'progress_bar/step_time_sec';

/** A first move that is this many times the second is a resume's jump. */
const SMALLEST_JUMP = 10;
/** Over fewer seconds than this, the clock's rounding matters. */
const SHORTEST_CLOCK_SEC = 3;
const RATE_TOLERANCE = 0.1;

export class BarSpeed {
  private last?: Bar;
  /** The drawing with which it first moved, until the next has shown whether that was a jump. */
  private firstMove?: Bar;
  /** Set from a jump until the rate can be believed again: the drawing that the clock is read from. */
  private afterJump?: Bar;
  /** The first move, which has no rate of its own, until one is known. */
  private unwritten?: { step: number; elapsedSec: number };
  private writtenStep?: number;

  constructor(private readonly sink: Sink) {}

  draw(bar: Bar, step: number): void {
    const { last } = this;
    this.last = bar;
    const isNew = !last || bar.count < last.count || bar.elapsedSec < last.elapsedSec || bar.total !== last.total;
    if (isNew) this.firstMove = this.afterJump = this.unwritten = undefined;
    if (bar.count === (isNew ? 0 : last.count)) return;
    if (!isNew && last.count === 0 && bar.count > 1 && bar.count !== bar.total) {
      this.firstMove = bar;
      this.unwritten = { step, elapsedSec: bar.elapsedSec };
      return;
    }
    if (this.firstMove && wasJump(this.firstMove, bar)) this.afterJump = this.firstMove;
    this.firstMove = undefined;
    const stepSec = this.afterJump ? this.byClock(bar, this.afterJump) : bar.stepSec;
    if (stepSec === undefined || !(stepSec > 0)) return;
    const series = this.sink.series(BAR_STEP_TIME_TAG);
    const { unwritten, writtenStep = -Infinity } = this;
    // A restart shows only in a step that goes back, and by now the job may have passed the step at which it died.
    if (unwritten && unwritten.step < writtenStep && step >= writtenStep)
      series.append(unwritten.step, unwritten.elapsedSec, stepSec);
    series.append(step, bar.elapsedSec, stepSec);
    this.writtenStep = step;
    this.unwritten = undefined;
  }

  withdraw(): void {
    if (this.writtenStep !== undefined) this.sink.withdrawSeries(BAR_STEP_TIME_TAG);
    this.writtenStep = this.last = undefined;
  }

  private byClock(bar: Bar, since: Bar): number | undefined {
    const sec = bar.elapsedSec - since.elapsedSec;
    if (sec < SHORTEST_CLOCK_SEC) return undefined;
    const stepSec = sec / (bar.count - since.count);
    if (Math.abs(bar.stepSec / stepSec - 1) < RATE_TOLERANCE) this.afterJump = undefined;
    return stepSec;
  }
}

/** The next stride is far shorter, or the rate is far too high for the time that has passed. */
function wasJump(first: Bar, next: Bar): boolean {
  const stride = next.count - first.count;
  return first.count >= SMALLEST_JUMP * stride || 2 * stride * next.stepSec < next.elapsedSec - first.elapsedSec - 1;
}
