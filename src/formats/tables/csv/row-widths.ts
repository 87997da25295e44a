// Decides what to make of a row with more or fewer cells than its header.
import type { Row } from '../column.ts';

/** After this many rows, a column that was never empty is taken to be one that is always written. */
const ROWS_TO_TRUST = 3;

/** `doubtful` rows are read, and reported. */
type Fit = 'fits' | 'doubtful' | 'unfit';

export class RowWidths {
  private rowCount = 0;
  private hasShortRows = false;
  /** The columns that have been filled in every row, in order. */
  private readonly neverEmpty: number[];

  /** `isExact` is for a delimiter that cannot show an empty cell. */
  constructor(
    private readonly width: number,
    private readonly isExact: boolean,
  ) {
    this.neverEmpty = Array.from({ length: width }, (_, at) => at);
  }

  /** Hand-written loggers leave off empty cells at the end. Catalyst shifts a row's cells when a metric goes missing. */
  judge(row: Row): Fit {
    const { width, neverEmpty } = this;
    const { texts } = row;
    let fit: Fit = 'fits';
    for (let at = width; at < row.width; at++) if (texts[at] !== '') return 'unfit';
    if (row.width < width) {
      if (this.isExact || (this.rowCount >= ROWS_TO_TRUST && (neverEmpty.at(-1) ?? -1) >= row.width)) return 'unfit';
      if (this.rowCount > 0 && !this.hasShortRows) fit = 'doubtful';
      this.hasShortRows = true;
    }
    this.rowCount++;
    for (let index = neverEmpty.length - 1; index >= 0; index--) {
      const at = neverEmpty[index]!;
      if (at >= row.width || texts[at] === '') neverEmpty.splice(index, 1);
    }
    return fit;
  }
}
