// Writes each series' point once for a step, however many ranks print it.

import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import type { Field } from './console-log.ts';
import { type Stamp, StepGate } from './step-gate.ts';

export class OncePerStep {
  private readonly gates = new Map<string, StepGate>();

  constructor(private readonly sink: Sink) {}

  /** Returns whether any field was written. With `allowsRepeats`, one process may give a step several values. */
  append(fields: readonly Field[], stamp: Stamp, allowsRepeats = false): boolean {
    let isNew = false;
    for (const [tag, value] of fields) {
      if (!this.gateOf(tag).admits(stamp, allowsRepeats)) continue;
      this.sink.series(tag).append(stamp.step, stamp.wallSec, value);
      isNew = true;
    }
    return isNew;
  }

  /** The job has started again, so steps that were seen before are accepted again. */
  reset(): void {
    this.gates.clear();
  }

  private gateOf(tag: string): StepGate {
    let gate = this.gates.get(tag);
    if (!gate) {
      gate = new StepGate();
      if (this.gates.size < LIMITS.seriesPerFile) this.gates.set(tag, gate);
    }
    return gate;
  }
}
