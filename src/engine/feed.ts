// Decides when the screen gets a snapshot: at once for a key, and otherwise no faster than is worth drawing.
import type { Snapshot } from '../model/snapshot.ts';
import type { ViewRequest } from '../model/view-request.ts';
import type { Engine } from './engine.ts';

/** A little under two polls of a busy file. */
const SHORTEST_GAP_MS = 450;
const SHORTEST_GAP_LOADING_MS = 150;
/** Ages and choices depend on the time alone, and the screen takes a long silence for a stuck read. */
const LONGEST_GAP_MS = 3900;

export class Feed {
  private view?: ViewRequest;
  private isAwaited = false;
  private sentMs = -Infinity;
  private sent?: { revision: number; baseline?: string; outside: number; wasLoading: boolean; hasMoreToJudge: boolean };

  constructor(
    private readonly engine: Engine,
    private readonly send: (snapshot: Snapshot) => void,
  ) {}

  show(view: ViewRequest): void {
    this.view = view;
    this.sendSnapshot(view);
  }

  next(): void {
    this.isAwaited = true;
    if (this.view && this.sent?.hasMoreToJudge) this.sendSnapshot(this.view);
  }

  /** Call after each turn of reading. */
  offer(): void {
    const { view, sent } = this;
    if (!view || !sent || !this.isAwaited) return;
    const { logs, outside, baseline } = this.engine;
    const hasNews =
      logs.store.revision !== sent.revision ||
      outside.revision !== sent.outside ||
      baseline?.revisionAt(Date.now() / 1000) !== sent.baseline;
    const loadingGapMs = logs.hasWork ? SHORTEST_GAP_LOADING_MS : 0;
    const gapMs = sent.wasLoading ? loadingGapMs : hasNews ? SHORTEST_GAP_MS : LONGEST_GAP_MS;
    if (performance.now() - this.sentMs >= gapMs) this.sendSnapshot(view);
  }

  private sendSnapshot(view: ViewRequest): void {
    const { logs, outside, baseline } = this.engine;
    const nowSec = Date.now() / 1000;
    const snapshot = this.engine.snapshot(view, nowSec);
    this.sent = {
      revision: logs.store.revision,
      baseline: baseline?.revisionAt(nowSec),
      outside: outside.revision,
      wasLoading: snapshot.loading !== undefined,
      hasMoreToJudge: !snapshot.loading && (snapshot.runs?.pending ?? 0) > 0,
    };
    this.sentMs = performance.now();
    this.isAwaited = false;
    this.send(snapshot);
  }
}
