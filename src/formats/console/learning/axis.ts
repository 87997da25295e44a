// Turns the counters of one kind of line into the job's step and total. docs/console-logs.md gives the rules.
import { BAR_COUNTER, type Count, isAtEnd, isKnownCounter, type LineRecord } from './record.ts';
import type { Totals } from './totals.ts';
import { COUNTER_PRIORITY } from './words.ts';

/** Up to this many losses at one epoch or step may be a node's ranks. More are batches that have no counter. */
const MOST_LINES_PER_EPOCH = 8;
/** A bar that has reached this share of its total is nearly full. */
const SUMMARY_SHARE = 0.9;
const FEWEST_UNNUMBERED_LINES = 3;
/** Above any counter, so that an epoch and a counter make one number that can be compared. */
const EPOCH_PLACE = 2 ** 32;

export interface Axis {
  readonly kind: 'counter' | 'epoch' | 'lines';
  /** Where the step comes from, for the user. */
  readonly description: string;
  /** The name of its counter. */
  readonly name?: string;
  /** Rises with the training. Undefined for a line that lacks the counter. */
  positionOf(record: LineRecord): number | undefined;
  /** Call once for each line, in order. `misjudged`: the earlier steps were wrong, so give it all the lines again. */
  stepOf(record: LineRecord): number | 'misjudged';
  totalSteps(totals: Totals): number | undefined;
}

const countNamed = ({ counts }: LineRecord, name: string): Count | undefined =>
  counts.find((each) => each.name === name);

/** Undefined until the lines show where their step comes from. */
export function chooseAxis(records: readonly LineRecord[], totals: Totals): Axis | undefined {
  const [first, last] = [records[0]!, records.at(-1)!];
  const hasNewEpoch = last.epoch !== undefined && last.epoch.value !== first.epoch?.value && records.length > 1;
  const candidates = last.counts.toSorted((a, b) => a.priority - b.priority);
  const [best] = candidates;
  // A bar with a loss counts from its first drawing, since some logs keep no second one.
  const isBarWithLoss =
    last.bar && last.shape.loss && best && best.priority >= COUNTER_PRIORITY.bar && isKnownCounter(best);
  const counter =
    candidates.find((count) => countsSteps(count, records, hasNewEpoch)) ?? (isBarWithLoss ? best : undefined);
  if (counter) return new CounterAxis(counter, totals);
  if (hasNewEpoch && first.epoch) return new EpochAxis();

  const isNumbered = last.counts.some(isKnownCounter) || last.shape.epoch !== undefined;
  const own = records.filter(({ processLabel }) => processLabel === last.processLabel);
  const losses = new Set(own.map(({ shape, values }) => shape.loss && values[shape.metrics.indexOf(shape.loss)]));
  // Only different losses count, since a setting that every rank prints recurs too.
  const fewest = isNumbered ? MOST_LINES_PER_EPOCH + 1 : FEWEST_UNNUMBERED_LINES;
  if (losses.size < fewest && !(losses.has(Number.NaN) && own.length >= fewest)) return undefined;
  return last.shape.epoch && last.epoch ? new EpochAxis() : new LineCountAxis();
}

/** Whether `count`, of the last record, has moved as a count of steps does. */
function countsSteps(count: Count, records: readonly LineRecord[], hasNewEpoch: boolean): boolean {
  const last = records.at(-1)!;
  const [earliest, before] = [-3, -2].map((at) => {
    const record = records.at(at);
    return record && countNamed(record, count.name)?.value;
  });
  if (!isKnownCounter(count)) {
    const latest = countNamed(last, count.name)!.value;
    return !hasNewEpoch && earliest !== undefined && before !== undefined && earliest < before && before < latest;
  }
  // A line that follows a nearly full bar is a summary, and the bar's count is not its step.
  if (count.priority === COUNTER_PRIORITY.bar && !last.bar && count.value >= SUMMARY_SHARE * (count.total ?? Infinity))
    return false;
  const isFull = count.total !== undefined && count.value >= count.total - 1;
  if (isFull && last.epoch && records.length > 1) return true;
  return before !== undefined && (count.value > before || (hasNewEpoch && count.value < before));
}

/** `Epoch 0/24` counts 25 epochs, and `Epoch 0/100` a hundred. */
function epochsIn({ value, total }: Count, firstEpoch: number): number | undefined {
  const isLastIndex = total !== undefined && firstEpoch === 0 && (total % 5 === 4 || value === total);
  return isLastIndex ? total + 1 : total;
}

class LineCountAxis implements Axis {
  readonly kind = 'lines';
  readonly description = 'the number of the line';
  private count = 0;

  positionOf = (): number => this.count + 1;
  stepOf = (): number => ++this.count;
  totalSteps = (): undefined => undefined;
}

class EpochAxis implements Axis {
  readonly kind = 'epoch';
  readonly description = 'the epoch';
  private firstEpoch = 1;
  private last?: Count;

  positionOf = ({ epoch }: LineRecord): number | undefined => epoch?.value;

  stepOf({ epoch }: LineRecord): number {
    this.last = epoch!;
    this.firstEpoch = Math.min(this.firstEpoch, epoch!.value);
    return epoch!.value;
  }

  totalSteps = (totals: Totals): number | undefined =>
    (this.last && epochsIn(this.last, this.firstEpoch)) ?? totals.epochs;
}

class CounterAxis implements Axis {
  readonly kind = 'counter';
  readonly name: string;
  /** Whether the counter starts again with each epoch. Undefined until an epoch has ended or the line makes it plain. */
  private isPerEpoch?: boolean;
  private firstEpoch = 1;
  /** The steps of the epochs that are done. */
  private offset = 0;
  private stride = 1;
  private barName?: string;
  /** The highest count at the end of an epoch. It is the epoch's length where no total is printed. */
  private observedLength = 0;
  /** `batch` is a second counter, as in `epoch 3/80 [33/464] global_step 961`. */
  private last?: { count: Count; epoch?: Count; batch?: Count };

  constructor(
    counter: Count,
    private readonly totals: Totals,
  ) {
    this.name = counter.name;
    if (counter.priority === COUNTER_PRIORITY.global) this.isPerEpoch = false;
  }

  get description(): string {
    const counter = this.name === BAR_COUNTER ? this.name : this.name === '' ? 'the unnamed count' : `"${this.name}"`;
    return this.isPerEpoch || this.offset > 0 ? `${counter} and the epochs before` : counter;
  }

  positionOf(record: LineRecord): number | undefined {
    const count = countNamed(record, this.name);
    const epoch = count?.priority === COUNTER_PRIORITY.global ? 0 : ((record.epoch ?? this.last?.epoch)?.value ?? 0);
    return count && EPOCH_PLACE * epoch + count.value;
  }

  stepOf(record: LineRecord): number | 'misjudged' {
    const count = countNamed(record, this.name)!;
    const { last } = this;
    const epoch = record.epoch ?? last?.epoch;
    this.last = { count, epoch, batch: record.counts.find((each) => each !== count && each.total !== undefined) };
    // A resumed log never shows epoch 0. Lines like `Epoch: [13] [0/3684]` count both from 0.
    const isResumedFromZero =
      !last && epoch !== undefined && epoch.value > 1 && epoch.total === undefined && count.value === 0;
    this.firstEpoch = Math.min(this.firstEpoch, isResumedFromZero ? 0 : (epoch?.value ?? 1));
    const barName = record.bar?.description.replace(/[\d.:=].*/, '');
    const isOtherBar = barName !== this.barName;
    this.barName = barName;
    const epochsSince = epoch && last ? epoch.value - (last.epoch?.value ?? this.firstEpoch) : 0;
    const goesOn = last !== undefined && count.value > last.count.value;
    // A rounded count, such as `step:12K`, can stand still while the epoch moves.
    const standsStill = this.isPerEpoch === false && count.value === last?.count.value;
    const startsAgain = this.isPerEpoch || !(goesOn || standsStill);

    if (!last || epochsSince < 0) this.offset = this.stepsBefore(count, epoch);
    else if (epochsSince > 0 && goesOn && !this.isPerEpoch && !isAtEnd(last.count, this.stride)) {
      this.isPerEpoch = false;
      if (this.offset > 0) {
        [this.offset, this.last] = [0, undefined];
        return 'misjudged';
      }
    } else if (epochsSince > 0 && startsAgain) this.endEpochs(last.count, epochsSince);
    else if (count.value < last.count.value && !epoch) {
      // With no epoch printed, a bar or a batch number that fills up and starts again is the next epoch.
      if (count.priority >= COUNTER_PRIORITY.bar && isAtEnd(last.count, this.stride) && !isOtherBar)
        this.endEpochs(last.count, 1);
      else this.offset = 0;
    }
    if (goesOn && epochsSince === 0) this.stride = count.value - last.count.value;
    return this.offset + count.value;
  }

  totalSteps(totals: Totals): number | undefined {
    if (!this.last) return undefined;
    const { count, epoch, batch } = this.last;
    const epochs = (epoch && epochsIn(epoch, this.firstEpoch)) ?? totals.epochs;
    if (batch && epoch && epochs !== undefined && count.total === undefined) {
      const counted = (epoch.value - this.firstEpoch) * batch.total! + batch.value;
      if (Math.abs(counted - count.value) <= 1) return epochs * batch.total!;
    }
    if (this.isPerEpoch === false || (!this.isPerEpoch && this.looksWhole(count, epoch)))
      return count.total ?? totals.steps;
    if (count.total !== undefined && epochs !== undefined) return count.total * epochs;
    return count.total === undefined && !this.isPerEpoch && epochs === undefined ? totals.steps : undefined;
  }

  /** Before any epoch has ended: whether the counter seems to count the whole training. */
  private looksWhole(count: Count, epoch: Count | undefined): boolean {
    if (count.total !== undefined && this.totals.mentions(count.total)) return true;
    if (!epoch)
      return (
        count.priority !== COUNTER_PRIORITY.batch &&
        !(count.priority === COUNTER_PRIORITY.bar && this.totals.hasEpochBar)
      );
    return count.precedesEpoch === true && epoch.total === undefined;
  }

  private stepsBefore(count: Count, epoch: Count | undefined): number {
    const isPerEpoch = this.isPerEpoch ?? !this.looksWhole(count, epoch);
    return epoch && isPerEpoch ? (epoch.value - this.firstEpoch) * (count.total ?? this.observedLength) : 0;
  }

  private endEpochs(before: Count, epochs: number): void {
    this.isPerEpoch = true;
    this.observedLength = Math.max(this.observedLength, before.value);
    // A counter from 0 starts at 0 again, which must not be the step that the last epoch ended on.
    const fromZero = Number(this.last!.count.value === 0);
    this.offset += epochs * (before.total ?? this.observedLength + fromZero);
  }
}
