// Joins the viewer to a terminal and a clock: it draws when a key or a snapshot comes, and when the clocks tick.
import type { Snapshot } from '../model/snapshot.ts';
import type { ViewRequest } from '../model/view-request.ts';
import { CurveThrottle } from './curve-throttle.ts';
import { InkScreen, type Terminal } from './ink/ink-screen.tsx';
import type { Moment } from './scene.ts';
import { Viewer } from './viewer.ts';

/** A busy engine sends a snapshot every second. Ticking a little later avoids drawing for both. */
const CLOCK_TICK_MS = 1050;
/** A key that was typed ahead waits at most this long for the snapshot that answers the previous key. */
const LONGEST_WAIT_MS = 250;

export interface DashboardOptions {
  terminal: Terminal;
  logdirs: string[];
  window: number;
  request(view: ViewRequest): void;
  quit(): void;
  suspend(): void;
  /** Set when the job was reached from the list of running jobs. */
  listJobs?(): void;
  fail(error: unknown): void;
}

export class Dashboard {
  private readonly viewer: Viewer;
  private readonly screen: InkScreen;
  private readonly curves = new CurveThrottle();
  private readonly keys: string[] = [];
  private snapshot?: Snapshot;
  private lastSnapshotMs = performance.now();
  private wait?: NodeJS.Timeout;
  private readonly tick = setTimeout(() => this.onTick(), CLOCK_TICK_MS);

  constructor(private readonly options: DashboardOptions) {
    this.viewer = new Viewer(options.logdirs, options.window);
    this.screen = new InkScreen(options.terminal, (key) => this.press(key), options.fail);
  }

  /** Also call after a resize, or whenever something else may have written to the screen. */
  redraw(): void {
    this.screen.forget();
    this.curves.release();
    this.draw();
  }

  /** Call after Ctrl-Z and `fg`, so that the time spent suspended is not taken for a stuck engine. */
  resume(): void {
    this.lastSnapshotMs = performance.now();
    this.redraw();
  }

  onSnapshot(snapshot: Snapshot): void {
    this.lastSnapshotMs = performance.now();
    if (snapshot === this.snapshot) return;
    this.snapshot = snapshot;
    this.viewer.onSnapshot(snapshot);
    this.draw();
    this.takeKeys();
  }

  tell(notice: string): void {
    this.viewer.notice = notice;
    this.draw();
  }

  close(): void {
    clearTimeout(this.tick);
    clearTimeout(this.wait);
    this.screen.close();
  }

  private press(key: string): void {
    if (key === 'ctrl+c') this.options.quit();
    if (key === 'ctrl+p' && this.options.listJobs) this.options.listJobs();
    else {
      this.keys.push(key);
      this.takeKeys();
    }
  }

  /**
   * Handles the queued keys. With `hasWaited` it stops waiting for the engine, so keys work even when that is stuck.
   */
  private takeKeys(hasWaited = false): void {
    while (this.keys.length > 0 && (hasWaited || !this.viewer.awaitsAnswer)) {
      clearTimeout(this.wait);
      this.wait = undefined;
      const result = this.viewer.press(this.keys.shift()!);
      this.curves.release();
      if (result === 'quit') this.options.quit();
      else if (result === 'suspend') this.options.suspend();
      else if (result === 'repaint') this.redraw();
      else this.draw();
    }
    if (this.keys.length > 0) this.wait ??= setTimeout(() => this.takeKeys(true), LONGEST_WAIT_MS);
  }

  private get moment(): Moment {
    return { nowSec: Date.now() / 1000, snapshotAgeSec: (performance.now() - this.lastSnapshotMs) / 1000 };
  }

  private onTick(): void {
    const ticked = this.curves.isDue(Date.now()) ? undefined : this.viewer.tickedFrame(this.moment);
    if (ticked) this.screen.show(ticked, this.options.terminal.size());
    else this.draw();
    this.tick.refresh();
  }

  private draw(): void {
    const size = this.options.terminal.size();
    const frame = this.viewer.frame(size, this.moment, this.curves);
    const request = this.viewer.takeRequest();
    if (request) this.options.request(request);
    this.curves.noteBytes(this.screen.show(frame, size));
    this.tick.refresh();
  }
}
