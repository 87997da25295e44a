// Counters that are printed on a line of their own, such as `Epoch 3/10`, and hold for the lines that follow.
import { type Count, isKnownCounter, type LineRecord } from './record.ts';
import { COUNTER_PRIORITY } from './words.ts';

/** A step holds for this many lines. An epoch holds until the next. */
const STEP_REACH_LINES = 12;
const INDENTED_LINE_WEIGHT = 0.25;

export class Headers {
  private epoch?: Count;
  private counts: Count[] = [];
  private linesSinceCounts = 0;

  /** An indented line is likely one key of a record, which may have many. */
  countLine(text: string): void {
    this.linesSinceCounts += text[0] === '\t' || text[0] === ' ' ? INDENTED_LINE_WEIGHT : 1;
  }

  /** Notes the line's counters, and gives it those that it lacks. */
  apply(record: LineRecord): void {
    const { shape, epoch, counts } = record;
    const isNumbered = counts.some(isKnownCounter);
    if (!shape.isEvaluation && (!shape.isRemark || shape.loss)) {
      const isNamed = epoch?.priority !== COUNTER_PRIORITY.unknown && !/epochs$/i.test(epoch?.name ?? '');
      if (epoch && (isNamed || shape.loss)) this.noteEpoch(record, epoch);
      if (isNumbered && (record.bar || counts.some(({ priority }) => priority <= COUNTER_PRIORITY.batch))) {
        this.counts = counts;
        this.linesSinceCounts = 0;
      }
    }
    if (epoch) {
      // `Epoch 3/10` and then `Epoch 3: loss 0.5`.
      epoch.total ??= this.epoch?.total;
    } else if (!shape.epoch) {
      record.epoch = this.epoch;
      if (!isNumbered && this.linesSinceCounts <= STEP_REACH_LINES) record.counts = [...counts, ...this.counts];
    }
  }

  private noteEpoch({ shape, bar }: LineRecord, epoch: Count): void {
    const before = this.epoch;
    // An epoch's summary is printed after its lines, so its number must not be given to the lines that follow.
    if (shape.loss && !bar && shape.counters.length === 0 && before === undefined) return;
    if (epoch.value !== before?.value) this.counts = [];
    this.epoch = { ...epoch, total: epoch.total ?? before?.total };
  }
}
