// A `batch` column beside the epoch may count the batches, or give their size. Only a table's first rows tell which.
import { countAt, labelAt, type Row } from './column.ts';
import { isEvaluationRow, type Layout } from './layout.ts';
import type { Place } from './numbered-lines.ts';
import { SAMPLE_SIZE } from './row-sample.ts';

/** The first may be an evaluation before any training. */
const MOST_EPOCHS = 2;

export class BatchTrial {
  /** The rows so far, to be written again if the batch turns out to be the axis. */
  readonly rows: { layout: Layout; row: Row; place: Place }[] = [];
  private readonly epochs = new Set<number>();
  private readonly lastOfRun = new Map<string, { epoch: number; batch: number }>();

  /** Undefined while the rows do not tell. */
  countsBatches(layout: Layout, row: Row, place: Place): boolean | undefined {
    const { axis, columns, byBatch, run } = layout;
    if (columns[axis]?.meaning.axisKind === 'step' || this.rows.length >= SAMPLE_SIZE) return false;
    this.rows.push({ layout, row: { ...row, values: [...row.values], texts: [...row.texts] }, place });
    const epoch = countAt(row, axis);
    if (this.epochs.add(Number.isNaN(epoch) ? this.rows.length : epoch).size > MOST_EPOCHS) return false;

    const batch = countAt(row, byBatch?.axis ?? -1);
    if (!Number.isInteger(batch) || isEvaluationRow(layout, row)) return undefined;
    const last = this.lastOfRun.get(labelAt(row, run));
    this.lastOfRun.set(labelAt(row, run), { epoch, batch });
    return last?.epoch === epoch && batch > last.batch ? true : undefined;
  }
}
