import type { PointBlock } from '../../model/sink.ts';
import { isDate } from '../../store/arrivals.ts';
import { Columns } from '../../store/columns.ts';
import { type Mark, Points } from '../../store/points.ts';
import type { SeriesView } from '../../store/series.ts';

/** Work is resumed from the last multiple of this before a change. */
const CHECKPOINT_POINTS = 256;
const ROUNDING = 1e-6;

/** Points without a step, as most spans are, count from 1. */
export type Stepped = Pick<SeriesView, 'points'> & { restarts: readonly { index: number }[] };

interface Progress {
  derived: number;
  /** The point that the next difference is taken from. */
  step: number;
  amount: number;
}

/** Where a pass over the source has got to. */
interface Walk extends Omit<Progress, 'derived'> {
  index: number;
  firstStep: number;
  stepBefore: number;
}

/** How much something grew per step between the points of a series: its wall time, or its value if that is a total. */
export class Increments {
  private readonly columns = new Columns();
  private readonly derived = new Points();
  private readonly checkpoints: Progress[] = [{ derived: 0, step: Number.NaN, amount: Number.NaN }];
  private readonly mark: Mark;
  private revision = -1;
  private sourceLength = 0;
  private restarts = new Set<number>();
  private readonly derivedAtRestart = new Map<number, number>();

  constructor(
    public series: Stepped,
    readonly of: 'wall time' | 'value',
    /** Points are passed over until the amount has grown by this much. */
    readonly least: number,
    /** The step before the first, for a total that starts at zero. */
    private readonly stepAtZero?: number,
    /** Each step has several points, so a repeat of the first step is no new start. */
    readonly sharesSteps = false,
  ) {
    this.mark = series.points.mark();
  }

  get points(): Points {
    const source = this.series.points;
    this.noteRestarts();
    if (source.revision !== this.revision || this.mark.valid < this.sourceLength) this.catchUp(source);
    return this.derived;
  }

  /** Where each attempt after the first begins in `points`. */
  get attemptStarts(): number[] {
    const { length } = this.points;
    return [...this.restarts].map((index) => Math.min(length, this.derivedAtRestart.get(index) ?? length));
  }

  /** A later file counts as a restart only once it logs a training loss, and that need not change any point. */
  private noteRestarts(): void {
    const before = this.restarts;
    this.restarts = new Set(this.series.restarts.map((restart) => restart.index));
    for (const index of [...before, ...this.restarts]) {
      if (before.has(index) !== this.restarts.has(index)) this.mark.valid = Math.min(this.mark.valid, index);
    }
  }

  private catchUp(source: Points): void {
    const { columns, checkpoints } = this;
    const wasRewritten = this.mark.valid < this.sourceLength;
    checkpoints.length = Math.min(checkpoints.length, Math.floor(this.mark.valid / CHECKPOINT_POINTS) + 1);
    const { derived: kept, step, amount } = checkpoints.at(-1)!;
    const index = (checkpoints.length - 1) * CHECKPOINT_POINTS;
    const from = index === 0 && this.stepAtZero !== undefined ? { step: this.stepAtZero, amount: 0 } : { step, amount };
    const firstStep = source.length > 0 ? source.stepAt(0) : Number.NaN;
    const walk = { index, firstStep, stepBefore: index > 0 ? source.stepAt(index - 1) : -Infinity, ...from };
    columns.truncate(kept);
    source.scan(index, source.length, (chunk, start, end) => this.derive(walk, chunk, start, end));
    this.derived.replace([{ columns, from: 0, to: columns.length, rewrittenFrom: wasRewritten ? kept : undefined }]);
    this.revision = source.revision;
    this.sourceLength = this.mark.valid = source.length;
  }

  /** A hot loop: the walk's numbers are copied to locals, which the compiler keeps in registers. */
  private derive(walk: Walk, { steps, walls, values }: PointBlock, from: number, to: number): void {
    const { columns, checkpoints, restarts } = this;
    const isOfValues = this.of === 'value';
    const amounts = isOfValues ? values : walls;
    const least = this.least * (1 - ROUNDING);
    let { index, stepBefore, step: lastStep, amount: lastAmount } = walk;
    for (let at = from; at < to; at++) {
      const step = Number.isNaN(steps[at]) ? index + 1 : steps[at]!;
      const amount = amounts[at]!;
      const isRestart = restarts.size > 0 && restarts.has(index);
      if (isRestart) this.derivedAtRestart.set(index, columns.length);
      // A job that is started again logs its first step again, and a writer without a clock puts 0 among dates.
      const startsOver =
        isRestart || step < stepBefore || (step === walk.firstStep && (!this.sharesSteps || index === 0));
      const isComparable = amount >= lastAmount && (isOfValues || isDate(amount) === isDate(lastAmount));
      const grownBy = amount - lastAmount;
      const isSample = isComparable && step > lastStep && grownBy > 0 && grownBy >= least;
      const isFirstOfTotal = index === 0 && this.stepAtZero !== undefined;
      if (isSample && (!startsOver || isFirstOfTotal)) columns.append(step, walls[at]!, grownBy / (step - lastStep));
      if (isSample || startsOver || (!isComparable && step !== lastStep)) {
        lastStep = step;
        lastAmount = amount;
      }
      stepBefore = step;
      if (++index % CHECKPOINT_POINTS === 0)
        checkpoints.push({ derived: columns.length, step: lastStep, amount: lastAmount });
    }
    Object.assign(walk, { index, stepBefore, step: lastStep, amount: lastAmount });
  }
}
