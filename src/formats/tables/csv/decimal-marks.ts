// Reads the cells that are not plain numbers, and learns whether the comma in 1,234 marks decimals or thousands.

import { type DecimalMark, isMissing, readNumber } from '../cell-numbers.ts';
import type { Column, Row } from '../column.ts';
import type { Layout } from '../layout.ts';
import type { Delimiter } from './cells.ts';

export class DecimalMarks {
  private hasPoints = false;
  private hasCommas = false;
  /** The first cell like 1.234 that was read as a fraction before the file had shown its decimal mark. */
  private assumed?: string;

  /** That cell, if the file has since shown decimal commas, so that it may have meant 1234. It is returned only once. */
  takeDoubted(): string | undefined {
    const doubted = this.hasCommas && !this.hasPoints ? this.assumed : undefined;
    if (doubted !== undefined) this.assumed = undefined;
    return doubted;
  }

  /** Settles the cells that can mean only one thing. Returns whether any is left that can mean two. */
  readClear({ columns }: Layout, { values, texts }: Row): boolean {
    let hasUnclear = false;
    for (const [at, column] of columns.entries()) {
      const text = texts[at];
      if (!text || column.holdsLabels) continue;
      const [withPoint, withComma] = [readNumber(text, '.'), readNumber(text, ',')];
      const value = withPoint ?? withComma;
      if (value === undefined) {
        if (isMissing(text)) texts[at] = '';
        continue;
      }
      if (withPoint === undefined || withComma === undefined) this.learn(column, withPoint === undefined ? ',' : '.');
      else if (!Object.is(withPoint, withComma)) {
        hasUnclear = true;
        continue;
      }
      values[at] = value;
      texts[at] = undefined;
    }
    return hasUnclear;
  }

  /** Settles the rest if the file has shown enough. If not, changes nothing and returns the cells in doubt. */
  readUnclear({ columns }: Layout, { values, texts }: Row, delimiter: Delimiter): number[] {
    const unclear = [...columns.keys()].filter(
      (at) => texts[at] && !columns[at]!.holdsLabels && readNumber(texts[at], '.') !== undefined,
    );
    const marks = unclear.map((at) => this.markOf(columns[at]!, texts[at]!, delimiter));
    if (marks.includes(undefined)) return unclear.filter((_, index) => marks[index] === undefined);
    for (const [index, at] of unclear.entries()) {
      const text = texts[at]!;
      if (marks[index] === '.' && text.includes('.')) {
        if (this.hasPoints) columns[at]!.mark = '.';
        else if (delimiter !== ',') this.assumed ??= text;
      }
      values[at] = readNumber(text, marks[index]!)!;
      texts[at] = undefined;
    }
    return [];
  }

  private learn(column: Column, mark: DecimalMark): void {
    column.mark = mark;
    if (mark === '.') this.hasPoints = true;
    else this.hasCommas = true;
  }

  private markOf({ mark, meaning }: Column, text: string, delimiter: Delimiter): DecimalMark | undefined {
    if (mark) return mark;
    const isStep = meaning.axisKind === 'step';
    if (text.includes('.')) {
      if (this.hasPoints || !this.hasCommas) return '.';
      // Between commas, a quoted "0,1" is as likely a list of GPUs as a sign of decimal commas.
      return delimiter === ',' && !isStep ? undefined : ',';
    }
    if (this.hasPoints !== this.hasCommas) return this.hasPoints ? '.' : ',';
    return isStep ? '.' : undefined;
  }
}
