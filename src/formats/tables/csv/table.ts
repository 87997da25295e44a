// The rows under one header.

import type { Sink } from '../../../model/sink.ts';
import type { LineBytes } from '../../framing/lines.ts';
import { isMissing, isNumber, STEP_OF_TOTAL } from '../cell-numbers.ts';
import { emptyRow, type Row } from '../column.ts';
import { COMMENT, type Place, quote, report } from '../numbered-lines.ts';
import type { Points } from '../points.ts';
import { scanRow } from './cells.ts';
import type { DecimalMarks } from './decimal-marks.ts';
import { type Header, readHeader } from './header.ts';
import { scanNumberRow } from './number-row.ts';
import { RowWidths } from './row-widths.ts';

/** How many rows may wait for the file to show its decimal mark. */
const MOST_HELD_ROWS = 1000;
const TOTALS = /^((grand |sub)?totals?|sum|average|avg|mean):?$/i;

export class Table {
  private readonly row = emptyRow();
  private readonly widths: RowWidths;
  private readonly held: { row: Row; place: Place }[] = [];
  private hasRows = false;
  private lastRowHadText = false;

  constructor(
    readonly header: Header,
    private readonly sink: Sink,
    private readonly points: Points,
    private readonly marks: DecimalMarks,
  ) {
    this.widths = new RowWidths(header.layout.columns.length, header.delimiter === ' ');
  }

  /** Takes a row, or returns the header that the record turns out to be. */
  take(text: string, place: Place): Header | undefined {
    const { row, header } = this;
    const { layout, delimiter } = header;
    if (text === header.text) return undefined;
    const hasText = scanRow(text, delimiter, layout.columns, row);
    this.lastRowHadText = hasText;
    if (!this.isPlainlyData()) {
      const next = readHeader(text, header);
      if (next || COMMENT.test(text) || this.isFiller(text, place)) return next;
    }
    if (this.isLineUnderTitle() || !this.fits(text, place)) return undefined;
    if (!this.hasRows) this.renameDuplicates(place);
    this.hasRows = true;

    const isUnclear = hasText && this.marks.readClear(layout, row);
    const doubted = hasText ? this.marks.takeDoubted() : undefined;
    if (doubted !== undefined) {
      report(this.sink, place, `decimal commas begin here, so ${quote(doubted)} above may have meant thousands`);
    }
    if (isUnclear || this.held.length > 0) {
      this.held.push({ row: { width: row.width, values: [...row.values], texts: [...row.texts] }, place });
      this.release(MOST_HELD_ROWS);
    } else this.write(row, place);
    return undefined;
  }

  /** A shortcut for a row of only numbers. Returns false, having written nothing, for any other. */
  takeNumbers(line: LineBytes, place: Place): boolean {
    const { row } = this;
    const { layout, delimiter } = this.header;
    if (!this.hasRows || this.lastRowHadText || this.held.length > 0 || delimiter === ' ') return false;
    if (!scanNumberRow(line, delimiter.charCodeAt(0), layout.columns, row)) return false;
    if (row.texts[Math.max(0, layout.axis)] !== undefined) return false;
    this.widths.judge(row);
    this.points.write(layout, row, place);
    return true;
  }

  /** Writes held rows whose decimal mark is now known. If over `mostKept` remain, they are written without unclear cells. */
  release(mostKept: number): void {
    for (let first = this.held[0]; first; first = this.held[0]) {
      const inDoubt = this.inDoubt(first.row);
      if (inDoubt.length > 0 && this.held.length <= mostKept) return;
      for (const at of inDoubt) {
        report(this.sink, first.place, `${this.describeDoubt(first.row, at)}, so it is skipped`);
        first.row.texts[at] = '';
      }
      if (inDoubt.length > 0) continue;
      this.write(first.row, first.place);
      this.held.shift();
    }
  }

  describeHeld(): void {
    const [first] = this.held;
    if (!first) return;
    const doubt = this.describeDoubt(first.row, this.inDoubt(first.row)[0]!);
    const message = `${doubt}, so rows from here on are held back; save numbers as 1234 or 1.234`;
    this.sink.leftover(`line ${first.place.line}: ${message}`, first.place.offset, 'damage');
  }

  private inDoubt(row: Row): number[] {
    return this.marks.readUnclear(this.header.layout, row, this.header.delimiter);
  }

  private describeDoubt({ texts }: Row, at: number): string {
    const { name } = this.header.layout.columns[at]!;
    return `${quote(texts[at]!)} in ${quote(name)} may have a decimal mark or a thousands separator`;
  }

  /** A row has a number in the axis column. A new header may hold numbers too, but not in that column. */
  private isPlainlyData(): boolean {
    const { width, texts } = this.row;
    const { axis } = this.header.layout;
    if (axis >= 0) return axis < width && (texts[axis] === undefined || isNumber(texts[axis]));
    return texts.slice(0, width).some((text) => text === undefined || isNumber(text)) && !COMMENT.test(texts[0] ?? '');
  }

  /** A row without a single number: empty, a rule, a row of units under the header, or stray text. */
  private isFiller(text: string, place: Place): boolean {
    const cells = this.row.texts.slice(0, this.row.width);
    if (cells.some((cell) => cell === undefined || isNumber(cell) || STEP_OF_TOTAL.test(cell))) return false;
    if (/\d/.test(text) || (this.hasRows && cells.some((cell) => /\p{L}{3}/u.test(cell!)))) {
      if (this.hasRows || this.header.delimiter !== ' ') report(this.sink, place, `${quote(text)} is not a row`);
    }
    return true;
  }

  /** A title such as "Training loss, run 3" passes for a header, and the "Seed,42" under it must not pass for a row. */
  private isLineUnderTitle(): boolean {
    const { axis, columns } = this.header.layout;
    if (this.hasRows || axis >= 0) return false;
    const isWord = (text = ''): boolean => !/\d/.test(text) && !isMissing(text) && !isNumber(text);
    return columns.every(({ meaning }, at) => !meaning.isScore || isWord(this.row.texts[at]));
  }

  private fits(text: string, place: Place): boolean {
    const { row } = this;
    const { length } = this.header.layout.columns;
    const fit = this.widths.judge(row);
    if (fit !== 'fits' && (this.hasRows || this.header.delimiter !== ' ')) {
      const outcome = fit === 'unfit' ? 'so it is skipped' : 'so its last columns are taken as empty';
      report(this.sink, place, `${quote(text)} has ${row.width} cells under a header of ${length}, ${outcome}`);
    }
    if (fit === 'unfit') return false;
    for (let at = row.width; at < length; at++) row.texts[at] = '';
    return true;
  }

  /** Columns of one name would be mixed into one series. Later ones are numbered as pandas does it. */
  private renameDuplicates(place: Place): void {
    const { columns, series } = this.header.layout;
    const counts = new Map<string, number>();
    for (const column of series.map((at) => columns[at]!)) {
      const { name } = column;
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      if (count === 0) continue;
      column.name = `${name}.${count}`;
      report(this.sink, place, `the header has ${quote(name)} again, which is shown as ${quote(column.name)}`);
    }
  }

  /** `Total` or `Average` stands where the rows above have a time or a number. */
  private isTotalsRow({ texts }: Row): boolean {
    const { axis, columns } = this.header.layout;
    return columns.some(({ holds, numberCount, meaning }, at) => {
      const text = texts[at];
      if (!text || at === axis) return false;
      return (holds !== undefined || numberCount > 0 || meaning.role === 'unnamed') && TOTALS.test(text);
    });
  }

  private write(row: Row, place: Place): void {
    const { layout } = this.header;
    const { axis, columns, times } = layout;
    // A row with an epoch or a time is the job's own. Any other without a step is more likely a spreadsheet's totals.
    const isPlaced = (at: number): boolean =>
      row.texts[at] !== '' && (times.includes(at) || !!columns[at]!.meaning.axisKind);
    if (axis >= 0 && row.texts[axis] === '' && !columns.some((_, at) => isPlaced(at))) {
      report(this.sink, place, `${quote(columns[axis]!.name)} is empty, so the row is skipped`);
    } else if (this.isTotalsRow(row)) report(this.sink, place, 'a row of totals is no step, so it is skipped');
    else this.points.write(layout, row, place);
  }
}
