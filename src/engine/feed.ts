// Decides when the screen gets a snapshot: at once for a key, and otherwise no faster than is worth drawing.
import { clamp } from '../model/clamp.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { ViewRequest } from '../model/view-request.ts';
import { OtherJobs } from './other-jobs.ts';
import type { DashboardView } from './views/dashboard.ts';

/** A little under four polls of a busy file. */
const SHORTEST_GAP_MS = 950;
const SHORTEST_GAP_LOADING_MS = 150;
/** Among thousands of jobs a snapshot is costly, and reading must keep most of the time. */
const LOADING_GAP_PER_COST = 12;
const LONGEST_GAP_LOADING_MS = 2500;
/** A job's state can change with the time alone, and the screen takes a longer silence for a stuck read. */
const LONGEST_GAP_MS = 4900;
/** While a quiet job's standing stays the same, a snapshot only renews the host's load. */
const LONGEST_UNCHANGED_MS = 14_000;

export interface FeedListener {
  snapshot(snapshot: Snapshot): void;
  /** The last snapshot still holds. */
  unchanged(): void;
}

export class Feed {
  private readonly others: OtherJobs;
  private request?: ViewRequest;
  private isAwaited = false;
  private answeredMs = -Infinity;
  private costMs = 0;
  private sent?: { atMs: number; revision: string; standing?: string; wasLoading: boolean; hasMoreToJudge: boolean };

  constructor(
    private readonly view: DashboardView,
    private readonly listener: FeedListener,
  ) {
    this.others = new OtherJobs(view.engine);
  }

  show(request: ViewRequest): void {
    this.request = request;
    this.sendSnapshot(request);
  }

  next(): void {
    this.isAwaited = true;
    if (this.request && this.sent?.hasMoreToJudge) this.sendSnapshot(this.request);
  }

  /** Call after each turn of reading. */
  offer(): void {
    const { request, sent, view } = this;
    if (!request || !sent || !this.isAwaited) return;
    const hasNews = view.revisionAt(Date.now() / 1000) !== sent.revision;
    const loadingGapMs = view.engine.logs.hasWork
      ? clamp(LOADING_GAP_PER_COST * this.costMs, SHORTEST_GAP_LOADING_MS, LONGEST_GAP_LOADING_MS)
      : 0;
    const gapMs = sent.wasLoading ? loadingGapMs : hasNews ? SHORTEST_GAP_MS : LONGEST_GAP_MS;
    if (performance.now() - this.answeredMs < gapMs) return;
    const standing = hasNews || sent.wasLoading ? undefined : view.standingAt(Date.now() / 1000);
    const isRecent = performance.now() - sent.atMs < LONGEST_UNCHANGED_MS;
    if (standing !== undefined && standing === sent.standing && isRecent) {
      this.answeredMs = performance.now();
      this.isAwaited = false;
      this.listener.unchanged();
    } else this.sendSnapshot(request, standing);
  }

  private sendSnapshot(request: ViewRequest, standing?: string): void {
    const nowSec = Date.now() / 1000;
    const startMs = performance.now();
    const snapshot = this.view.snapshot(request, nowSec);
    this.answeredMs = performance.now();
    this.sent = {
      atMs: this.answeredMs,
      standing,
      revision: this.view.revisionAt(nowSec),
      wasLoading: snapshot.loading !== undefined,
      hasMoreToJudge: !snapshot.loading && (snapshot.runs?.pending ?? 0) > 0,
    };
    this.costMs = this.answeredMs - startMs;
    this.isAwaited = false;
    const otherJobs = this.others.judgeDue(snapshot, nowSec);
    this.view.troubles.note(otherJobs);
    this.listener.snapshot({ ...snapshot, otherJobs });
  }
}
