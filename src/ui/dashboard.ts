// Holds the view and the latest snapshot, and draws when either changes or the clocks tick.
import type { Snapshot, ViewRequest } from '../model/snapshot.ts';
import { InkScreen, type Terminal } from './ink/ink-screen.tsx';
import { applyKey } from './keys.ts';
import { clockReadings, layOut } from './layout.ts';
import { INITIAL_VIEW, requestFor } from './view-state.ts';

// A little over the second between a quiet engine's turns, so that its snapshot and a tick do not both draw.
const CLOCK_TICK_MS = 1020;

export interface DashboardOptions {
  terminal: Terminal;
  logdirs: string[];
  window: number;
  request(view: ViewRequest): void;
  quit(): void;
  fail(error: unknown): void;
}

export class Dashboard {
  private view = INITIAL_VIEW;
  private snapshot: Snapshot;
  private clocks = '';
  private heardMs = performance.now();
  private readonly screen: InkScreen;
  private readonly tick = setTimeout(() => this.draw(true), CLOCK_TICK_MS);

  constructor(private readonly options: DashboardOptions) {
    this.screen = new InkScreen(options.terminal, (key) => this.press(key), options.fail);
    this.snapshot = {
      logdirs: options.logdirs.map((path) => ({ path, exists: true })),
      loading: { readBytes: 0, totalBytes: 0 },
      jobCount: 0,
      problems: [],
      problemCount: 0,
      notes: [],
      hardware: { nodes: [], gpus: { total: 0, rows: [] } },
    };
  }

  /** Also call after a resize, or whenever something else may have written to the screen. */
  redraw(): void {
    this.screen.forget();
    this.request();
    this.draw();
  }

  hear(snapshot: Snapshot): void {
    this.heardMs = performance.now();
    this.snapshot = snapshot;
    this.draw();
  }

  private press(key: string): void {
    const next = applyKey(key, this.view, this.snapshot);
    if (next === 'quit') this.options.quit();
    if (next === 'quit' || next === this.view) return;
    this.view = next;
    this.request();
    this.draw();
  }

  private request(): void {
    const { terminal, window, request } = this.options;
    request(requestFor(this.view, window, terminal.size().height));
  }

  private draw(isTick = false): void {
    const { snapshot, view } = this;
    const moment = { nowSec: Date.now() / 1000, snapshotAgeSec: (performance.now() - this.heardMs) / 1000 };
    const size = this.options.terminal.size();
    const scene = { snapshot, view, moment, isInteractive: true };
    // Between snapshots only the clocks move, and a quiet job's hardly ever do.
    const clocks = clockReadings(scene, size.width);
    if (!isTick || clocks !== this.clocks) this.screen.show(layOut(scene, size), size);
    this.clocks = clocks;
    this.tick.refresh();
  }
}
