// A table is a header with rows under it that are metrics. A console log that prints a table is not one.

import { textOf } from '../../framing/text.ts';
import { isMissing, isNumber } from '../cell-numbers.ts';
import { emptyRow } from '../column.ts';
import { COMMENT } from '../numbered-lines.ts';
import { RowSample, SAMPLE_SIZE } from '../row-sample.ts';
import { splitCells } from './cells.ts';
import { type Header, readHeader } from './header.ts';
import { Records } from './records.ts';

export const TABLE_NAME = /\.(csv|tsv|tab)(\.\w+)?$/i;
/** Lines above the header. Comments do not count. */
const MOST_TITLE_LINES = { named: 100, unnamed: 3 };
/** The share of lines under the header that must be rows, in a file that is not named like a table. */
const LEAST_ROW_SHARE = 0.8;

/** The cells of `text`, if it has numbers where the header calls for them. */
function cellsOfRow(text: string, { delimiter, layout }: Header): string[] | undefined {
  const cells = splitCells(text, delimiter);
  if (delimiter === ' ' && cells.length !== layout.columns.length) return undefined;
  if (layout.axis >= 0) return isNumber((cells[layout.axis] ?? '').replace(/ ?\/ ?\d+$/, '')) ? cells : undefined;
  return layout.columns.some(({ meaning }, at) => meaning.isScore && isNumber(cells[at] ?? '')) ? cells : undefined;
}

export function standsAlone(line: string, header?: Header): boolean {
  if (!header) return !line.includes('"') && readHeader(line) !== undefined;
  return cellsOfRow(line, header)?.length === header.layout.columns.length;
}

export function sniffTable(path: string, head: Buffer): boolean {
  const isNamed = TABLE_NAME.test(path);
  const mostTitleLines = MOST_TITLE_LINES[isNamed ? 'named' : 'unnamed'];
  const sample = new RowSample();
  let header: Header | undefined;
  let [rowCount, titleCount, strayCount] = [0, 0, 0];

  const record = (text: string): void => {
    const cells = header && cellsOfRow(text, header);
    if (header && cells) {
      rowCount++;
      const texts = cells.map((cell) => (isNumber(cell) ? undefined : isMissing(cell) ? '' : cell));
      sample.add(header.layout, {
        ...emptyRow(),
        texts: header.layout.columns.map((_, at) => (at < texts.length ? texts[at] : '')),
      });
      return;
    }
    const next = readHeader(text, header);
    header = next ?? header;
    if (COMMENT.test(text) || !/[\p{L}\d]/u.test(text)) return;
    if (rowCount === 0) titleCount++;
    else if (!next) strayCount++;
  };
  const records = new Records({
    record,
    standsAlone: (line) => standsAlone(line, header),
    unclosed: () => strayCount++,
  });

  // What follows the last line end may be cut short.
  const lines = textOf(head).split(/[\r\n]+/, SAMPLE_SIZE);
  for (const line of lines.slice(0, -1)) {
    if (titleCount > mostTitleLines + 1) return false;
    if (!line.includes('\0')) records.line(line, { line: 0, offset: 0 });
  }
  if (rowCount === 0) return isNamed && header !== undefined && header.delimiter !== ' ' && namesMetrics(header);
  return sample.findsMetrics && (isNamed || rowCount >= (rowCount + strayCount) * LEAST_ROW_SHARE);
}

/** With no row to go by, a file is still taken for its header, so that rows held back or unreadable are reported. */
function namesMetrics({ layout }: Header): boolean {
  return layout.axis >= 0 && layout.hasScore && !layout.columns.some(({ meaning }) => meaning.isOfDataSet);
}
