// Writes the values of one kind of line, each under a tag that no other kind in the file has.
import type { SeriesWriter, Sink } from '../../../model/sink.ts';
import type { LineRecord } from './record.ts';
import type { MetricSlot } from './shape.ts';

const MOST_METRICS = 256;

interface Written {
  /**
   * Both are set when the series is opened. Most names must come twice first, since one may be from a stray message.
   */
  tag?: string;
  writer?: SeriesWriter;
  step: number;
  wallSec: number;
  value: number;
}

export class KindSeries {
  private readonly byName = new Map<string, Written>();

  constructor(
    private readonly sink: Sink,
    /** The tags of all kinds. */
    private readonly takenTags: Set<string>,
    /** Put before a tag that is taken. */
    private readonly qualifier?: string,
  ) {}

  get tags(): string[] {
    return [...this.byName.values()].flatMap(({ tag }) => tag ?? []);
  }

  tagOf(slot: MetricSlot | undefined): string | undefined {
    return slot && this.byName.get(slot.tag)?.tag;
  }

  write(
    { shape, values, bar }: LineRecord,
    step: number,
    wallSec: number,
    wants?: (slot: MetricSlot) => boolean,
  ): void {
    for (let at = 0; at < values.length; at++) {
      const [slot, value] = [shape.metrics[at]!, values[at]!];
      if (wants && !wants(slot)) continue;
      let written = this.byName.get(slot.tag);
      if (!written) {
        if (this.byName.size >= MOST_METRICS) continue;
        written = { tag: undefined, writer: undefined, step, wallSec, value };
        this.byName.set(slot.tag, written);
        if (slot.lossPriority !== undefined || slot.isEvaluation || bar) this.open(slot, written);
        continue;
      }
      if (Object.is(value, written.value) && (step === written.step || (bar && isStale(slot, value)))) continue;
      (written.writer ?? this.open(slot, written)).append(step, wallSec, value);
      written.step = step;
      written.value = value;
    }
  }

  withdraw(): void {
    for (const tag of this.tags) {
      this.sink.withdrawSeries(tag);
      this.takenTags.delete(tag);
    }
    this.byName.clear();
  }

  private open(slot: MetricSlot, written: Written): SeriesWriter {
    const { takenTags, qualifier } = this;
    let tag = takenTags.has(slot.tag) && qualifier ? `${qualifier}/${slot.tag}` : slot.tag;
    for (let number = 2; takenTags.has(tag); number++) tag = `${slot.tag} #${number}`;
    takenTags.add(tag);
    written.tag = tag;
    written.writer = this.sink.series(tag);
    written.writer.append(written.step, written.wallSec, written.value);
    return written.writer;
  }
}

/** A bar is drawn again with its old values. But a loss that stays NaN or 0 is written at every step. */
const isStale = ({ lossPriority, isEvaluation }: MetricSlot, value: number): boolean =>
  lossPriority === undefined || isEvaluation || (Number.isFinite(value) && value !== 0);
