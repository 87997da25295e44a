import { Engine } from '../../src/engine/engine.ts';
import { frameLines } from '../../src/ui/frame.ts';
import { applyKey } from '../../src/ui/keys.ts';
import { layOut } from '../../src/ui/layout.ts';
import { unstyled } from '../../src/ui/text/style.ts';
import { INITIAL_VIEW, requestFor } from '../../src/ui/view-state.ts';

/** The dashboard without a terminal, over a `Watched` log directory. */
export class Screen {
  view = INITIAL_VIEW;

  constructor(watched, width = 80, height = 24, outside = undefined) {
    this.watched = watched;
    this.size = { width, height };
    this.engine = new Engine(watched.logs, {}, undefined, outside);
  }

  get snapshot() {
    return this.engine.snapshot(requestFor(this.view, 100, this.size.height), this.watched.nowSec);
  }

  get frame() {
    const moment = { nowSec: this.watched.nowSec, snapshotAgeSec: 0 };
    return layOut({ snapshot: this.snapshot, view: this.view, moment, isInteractive: true }, this.size);
  }

  get lines() {
    return frameLines(this.frame).map((line) => unstyled(line).trimEnd());
  }

  get text() {
    return this.lines.join('\n');
  }

  get labels() {
    return this.snapshot.job.metrics.rows.map(({ label }) => label);
  }

  press(...keys) {
    for (const key of keys) this.view = applyKey(key, this.view, this.snapshot);
    return this;
  }
}
