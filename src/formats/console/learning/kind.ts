// The lines of one kind, such as all `iter 10: loss 2.3` lines. They may differ in shape, as when one has an extra field.
import { StepGate } from '../step-gate.ts';
import { type Axis, chooseAxis } from './axis.ts';
import type { KindSeries } from './kind-series.ts';
import { type LineRecord, ownCounter } from './record.ts';
import type { MetricSlot, Shape } from './shape.ts';
import type { Totals } from './totals.ts';
import { COUNTER_PRIORITY, namesScoreOrRate, namesTime, namesTrainingTime } from './words.ts';

/** Enough for every rank of a large job to print its first step. */
const MOST_UNDECIDED_LINES = 256;
/** Lines kept in case the axis was misjudged, which shows when the first epoch ends. */
const MOST_KEPT_LINES = 2048;

export class LineKind {
  /** Set once its lines are known to have steps of their own. */
  axis?: Axis;
  /** Set once its values are written: on its own axis, or else at the step that training has reached. */
  series?: KindSeries;
  step?: number;
  /** The steps between its last two lines. */
  stride = 1;
  last: LineRecord;
  /** How many of its lines came with no other training line between them: now, and at most. */
  streak = 0;
  longestStreak = 0;
  private kept: LineRecord[] = [];
  private gate = new StepGate();
  /** The newest line of an evaluation pass that is not over. */
  private held?: { record: LineRecord; step: number };

  constructor(readonly first: LineRecord) {
    this.last = first;
  }

  get shape(): Shape {
    return this.last.shape;
  }

  /** The lines that wait for a decision. */
  get undecided(): readonly LineRecord[] {
    return this.kept;
  }

  wait(record: LineRecord): void {
    if (this.kept.push(record) > MOST_UNDECIDED_LINES) this.kept.shift();
  }

  findAxis(totals: Totals): Axis | undefined {
    return chooseAxis(this.kept, totals);
  }

  /** Returns the lines that waited, which are now to be written. */
  open(series: KindSeries, axis?: Axis): LineRecord[] {
    const waiting = this.kept;
    [this.series, this.axis, this.kept] = [series, axis, []];
    return waiting;
  }

  /** Withdraws all that it wrote, and is undecided again. */
  withdraw(): void {
    this.series?.withdraw();
    this.series = this.axis = this.step = this.held = undefined;
    this.gate = new StepGate();
    this.kept = this.kept.slice(-MOST_UNDECIDED_LINES);
  }

  /** After a crash, a step that was seen before is accepted again. */
  expectRestart(): void {
    this.gate = new StepGate();
  }

  /** Returns whether it was written. Another rank's copy of a step is not. */
  writeOnAxis(record: LineRecord): boolean {
    const { axis, series } = this as Required<LineKind>;
    const position = axis.positionOf(record);
    const { wallSec, processLabel } = record;
    const isOthers = axis.kind === 'lines' && processLabel !== this.first.processLabel;
    if (position === undefined || isOthers || !this.gate.admits({ step: position, wallSec, processLabel }, true))
      return false;
    if (this.kept.length < MOST_KEPT_LINES) this.kept.push(record);
    const step = axis.stepOf(record);
    if (step === 'misjudged') return this.writeAgain(record);
    if (this.step !== undefined && step > this.step) this.stride = step - this.step;
    this.step = step;
    series.write(record, step, wallSec, ({ tag }) => tag !== axis.name);
    return true;
  }

  /** For a line with no step of its own. Of an evaluation that prints each batch, only the last is written. */
  writeAt(record: LineRecord, step: number): void {
    const batch = record.counts.find(
      ({ priority, total }) => priority >= COUNTER_PRIORITY.bar && (total ?? priority === COUNTER_PRIORITY.batch),
    );
    const isPassOver =
      !record.shape.isEvaluation || !batch || !ownCounter(record) || batch.value >= (batch.total ?? Infinity) - 1;
    this.held = { record, step };
    if (isPassOver) this.flush();
  }

  flush(): void {
    if (!this.held) return;
    const { record, step } = this.held;
    this.held = undefined;
    const { shape, wallSec, processLabel } = record;
    const isMeasure = shape.isEvaluation || shape.loss !== undefined;
    if (this.gate.admits({ step, wallSec, processLabel }, isMeasure))
      this.series!.write(record, step, wallSec, isMeasure ? undefined : isTimeOrScore);
  }

  private writeAgain(record: LineRecord): boolean {
    const records = this.kept.at(-1) === record ? this.kept : [...this.kept, record];
    this.series!.withdraw();
    [this.kept, this.gate, this.step] = [[], new StepGate(), undefined];
    for (const each of records) this.writeOnAxis(each);
    return true;
  }
}

export const isTimeOrScore = ({ words, unit }: MetricSlot): boolean =>
  namesScoreOrRate(words) ||
  ((namesTime(words) || (unit !== undefined && unit !== 'other')) && namesTrainingTime(words));
