// Cuts one record into cells.
import type { Column, Row } from '../column.ts';
import { scanNumber } from './scan-number.ts';

/** A space stands for any run of white space, as NumPy's savetxt and aligned tables have. */
export const DELIMITERS = [',', '\t', ';', '|', ' '] as const;
export type Delimiter = (typeof DELIMITERS)[number];

export const MOST_COLUMNS = 100_000;
const NO_MARK = -1;

/** The quote that ends the cell whose opening quote is at `from`, or -1. */
export function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** Trimmed and unquoted, as in RFC 4180. A cell with more after its closing quote is left as it is. */
export function splitCells(record: string, delimiter: Delimiter): string[] {
  const text = delimiter === ' ' ? record.trim().replace(/\s+/g, ' ') : record;
  const cells: string[] = [];
  for (let at = 0; at <= text.length && cells.length <= MOST_COLUMNS; ) {
    while (text[at] === ' ' || text[at] === '\ufeff') at++;
    const closing = text[at] === '"' ? closingQuote(text, at) : -1;
    const next = text.indexOf(delimiter, Math.max(at, closing));
    const end = next < 0 ? text.length : next;
    const isQuoted = closing >= 0 && text.slice(closing + 1, end).trim() === '';
    cells.push((isQuoted ? text.slice(at + 1, closing).replaceAll('""', '"') : text.slice(at, end)).trim());
    at = end + 1;
  }
  return cells;
}

/** Fills `row`, with plain numbers read on the way. Returns whether any cell is left as text that is not empty. */
export function scanRow(text: string, delimiter: Delimiter, columns: readonly Column[], row: Row): boolean {
  const { values, texts } = row;
  if (delimiter === ' ' || text.includes('"')) return scanCells(splitCells(text, delimiter), columns, row);
  const code = delimiter.charCodeAt(0);
  const { length } = text;
  let hasText = false;
  let index = 0;
  for (let at = 0; at <= length && index <= MOST_COLUMNS; index++) {
    while (at < length && text.charCodeAt(at) === 32) at++;
    if (at === length || text.charCodeAt(at) === code) {
      texts[index] = '';
      at++;
      continue;
    }
    const column = columns[index];
    const mark = column?.mark === '.' ? 46 : column?.mark === ',' && code !== 44 ? 44 : NO_MARK;
    let end = column === undefined || column.holdsLabels ? -1 : scanNumber(text, at, mark, values, index);
    if (end === length || (end >= 0 && text.charCodeAt(end) === code)) texts[index] = undefined;
    else {
      end = text.indexOf(delimiter, at);
      if (end < 0) end = length;
      texts[index] = text.slice(at, end).trim();
      hasText = true;
    }
    at = end + 1;
  }
  row.width = index;
  return hasText;
}

function scanCells(cells: string[], columns: readonly Column[], row: Row): boolean {
  for (const [index, cell] of cells.entries()) {
    const column = columns[index];
    const mark = column?.mark?.charCodeAt(0) ?? NO_MARK;
    const isPlain = column && !column.holdsLabels && scanNumber(cell, 0, mark, row.values, index) === cell.length;
    row.texts[index] = isPlain ? undefined : cell;
  }
  row.width = cells.length;
  return true;
}
