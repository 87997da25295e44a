// Recognises a header by itself, so that titles can come before it and a restarted job can write another.

import { isNumber } from '../cell-numbers.ts';
import { Column } from '../column.ts';
import { type Layout, layoutOf } from '../layout.ts';
import { meaningOf } from '../names.ts';
import { COMMENT } from '../numbered-lines.ts';
import { DELIMITERS, type Delimiter, MOST_COLUMNS, splitCells } from './cells.ts';

export interface Header {
  text: string;
  delimiter: Delimiter;
  layout: Layout;
  /** NumPy's savetxt writes its header as a comment. */
  isComment: boolean;
}

const MAY_HOLD_NAME = /[a-z]{2}|f1/i;
const BINARY = /[^\P{Cc}\t]/u;
const MOST_SPACED_COLUMNS = 200;

/** The header that `text` is, if it is one that may take over from `current`. */
export function readHeader(text: string, current?: Header): Header | undefined {
  const isComment = COMMENT.test(text);
  if (!MAY_HOLD_NAME.test(text) || (isComment && current?.isComment === false && current.delimiter !== ' '))
    return undefined;
  if (BINARY.test(text)) return undefined;
  const line = text.replace(COMMENT, '');
  const marks = DELIMITERS.filter((mark) => mark !== ' ' && line.includes(mark));
  const maySplitAtSpaces = marks.length === 0 && (current?.delimiter ?? ' ') === ' ';
  const candidates = (maySplitAtSpaces ? [' ' as const] : marks).flatMap((delimiter) => {
    const layout = layoutOfNames(splitCells(line, delimiter), delimiter);
    return layout ? [{ text, delimiter, layout, isComment }] : [];
  });
  const hasAxis = (header?: Header): boolean => header !== undefined && header.layout.axis >= 0;
  const widest = candidates.sort((a, b) => b.layout.columns.length - a.layout.columns.length);
  // A title such as "Loss per step" passes for a header with spaces between its names.
  return widest.find(hasAxis) ?? (hasAxis(current) && current?.delimiter !== ' ' ? undefined : widest[0]);
}

function layoutOfNames(names: string[], delimiter: Delimiter): Layout | undefined {
  if (names.length > (delimiter === ' ' ? MOST_SPACED_COLUMNS : MOST_COLUMNS)) return undefined;
  // Columns may be named by class numbers, but "epoch,3,loss,0.5" is a row.
  const numbers = names.filter(isNumber);
  if (numbers.some((name) => !/^\d+$/.test(name))) return undefined;
  if (numbers.length > 0 && !names.some((name) => /^\D/.test(name) && meaningOf(name).axisKind)) return undefined;
  const layout = layoutOf(names.map((name) => new Column(name)));
  if (layout.axis < 0) return layout.hasScore && numbers.length === 0 ? layout : undefined;
  const neighbours = [names[layout.axis - 1], names[layout.axis + 1]];
  return names.length > 1 && !neighbours.some((name) => isNumber(name ?? '')) ? layout : undefined;
}
