// Redraws curves less often than numbers. Curves are most of a frame's bytes, and a busy job changes all their cells.
import { clamp } from '../model/clamp.ts';
import type { Snapshot } from '../model/snapshot.ts';

const [SHORTEST_HOLD_MS, LONGEST_HOLD_MS] = [2000, 10_000];
/** Curves that take many bytes to redraw are held for longer, so that a slow link keeps up. */
const BYTES_PER_SEC = 600;

/** Gives the curve of that name as it was last drawn, or draws it. */
export type HoldCurve = (name: string, draw: () => string[]) => string[];

export const drawAfresh: HoldCurve = (_name, draw) => draw();

export class CurveThrottle {
  /** Whether the last frame showed a curve of an older snapshot. */
  private isBehind = false;
  /** Whether the last frame drew the curves again only because their time was up. */
  private hasCaughtUp = false;
  private holdMs = SHORTEST_HOLD_MS;
  private readonly drawn = new Map<string, { lines: string[]; revision?: string }>();
  private sinceMs = -Infinity;
  private dataSec?: number;
  private subject = '';

  /** Call when anything but the data changes, as after a key or a resize. */
  release(): void {
    this.subject = '';
    this.isBehind = false;
    this.sinceMs = -Infinity;
  }

  /** Whether a curve is waiting to catch up, and may now. */
  isDue(nowMs: number): boolean {
    return this.isBehind && Math.abs(nowMs - this.sinceMs) >= this.holdMs;
  }

  /** Call with what each frame sent to the terminal. */
  noteBytes(bytes: number): void {
    const holdMs = (1000 * bytes) / BYTES_PER_SEC;
    if (this.hasCaughtUp) this.holdMs = clamp(holdMs, SHORTEST_HOLD_MS, LONGEST_HOLD_MS);
  }

  forFrame(snapshot: Snapshot, nowMs: number): HoldCurve {
    const { serial, revision, job, verdict, loading } = snapshot;
    const subject = `${serial} ${job?.key} ${verdict?.state} ${verdict?.findings.length} ${verdict?.speed?.steadyFromStep}`;
    const hasNews = [...this.drawn.values()].some((curve) => curve.revision !== revision);
    const isTimeUp = hasNews && Math.abs(nowMs - this.sinceMs) >= this.holdMs;
    this.hasCaughtUp = isTimeUp && this.isBehind;
    if (loading || subject !== this.subject || isTimeUp) {
      this.drawn.clear();
      // The wait starts only when there is new data, so a slow job's curves are redrawn together with its numbers.
      if (job?.lastDataSec !== this.dataSec) this.sinceMs = nowMs;
      this.dataSec = job?.lastDataSec;
      this.subject = subject;
    }
    this.isBehind = false;
    return (name, draw) => {
      const curve = this.drawn.get(name) ?? { lines: draw(), revision };
      this.drawn.set(name, curve);
      this.isBehind ||= curve.revision !== revision;
      return curve.lines;
    };
  }
}
