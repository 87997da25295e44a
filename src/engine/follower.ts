// Keeps the logs up to date for as long as it runs, and says after each turn that there may be news.
import { BUSY_INTERVAL_SEC, QUIET_INTERVAL_SEC } from '../tail/schedule.ts';
import { Waker } from '../tail/waker.ts';
import type { Logs } from './logs.ts';

/** The longest that reading keeps the process from answering. */
const SLICE_MS = 25;
/** Lets the rest of a burst of writes land. */
const WAKE_DELAY_MS = 20;
const WATCHED_FOLDERS = 8;

export class Follower {
  private timer?: NodeJS.Timeout;
  private dueMs = Infinity;
  private readonly waker = new Waker((path) => {
    for (const tail of this.logs.tails) tail.wake(path);
    if (this.isQuiet) this.schedule(WAKE_DELAY_MS);
  });

  constructor(
    private readonly logs: Logs,
    private readonly onTurn: () => void,
    /** Read in the time that `logs` leaves of each turn, and never a reason to poll more often. */
    private readonly baseline?: Logs,
  ) {}

  start(): void {
    this.schedule(0);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.dueMs = -Infinity;
    this.waker.close();
  }

  private get isQuiet(): boolean {
    return this.logs.tails.every((tail) => tail.isQuiet);
  }

  private schedule(delayMs: number): void {
    const dueMs = performance.now() + delayMs;
    if (dueMs >= this.dueMs) return;
    clearTimeout(this.timer);
    this.dueMs = dueMs;
    this.timer = setTimeout(() => this.turn(), delayMs);
  }

  private turn(): void {
    const { logs, baseline } = this;
    this.dueMs = Infinity;
    const nowSec = Date.now() / 1000;
    const deadlineMs = performance.now() + SLICE_MS;
    const isOutOfTime = (): boolean => performance.now() > deadlineMs;
    logs.plan(nowSec);
    logs.work(nowSec, isOutOfTime);
    baseline?.plan(nowSec);
    baseline?.work(nowSec, isOutOfTime);
    const restSec = this.isQuiet && !logs.isPiped ? QUIET_INTERVAL_SEC : BUSY_INTERVAL_SEC;
    this.schedule(logs.hasWork || baseline?.hasWork ? 0 : 1000 * restSec);
    const isResting = this.isQuiet && !logs.hasWork;
    void this.waker.watch(isResting ? logs.tails.flatMap((tail) => tail.likelyFolders(WATCHED_FOLDERS)) : undefined);
    this.onTurn();
  }
}
