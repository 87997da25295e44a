// Which of a row's columns is the axis, which give the time, and which are series.
import type { Column } from './column.ts';
import type { Role } from './names.ts';

/** Positions in `columns`; -1 for a part that the row lacks. */
export interface Layout {
  columns: readonly Column[];
  axis: number;
  times: number[];
  /** Those that may hold the time since the start. */
  elapsed: number[];
  /** The first training loss. */
  loss: number;
  series: number[];
  split: number;
  run: number;
  /** Such as `rank` and `fold`. */
  parts: number[];
  hasScore: boolean;
  /** Set for a long table, whose rows each name the series of their one value. */
  long?: { tag: number; value: number; source: number };
}

export function layoutOf(columns: readonly Column[]): Layout {
  const find = (role: Role): number => columns.findIndex(({ meaning }) => meaning.role === role);
  const [tag, value] = [find('tag'), find('value')];
  const long = tag >= 0 && value >= 0 ? { tag, value, source: find('source') } : undefined;
  const hasScore = columns.some(({ meaning }) => meaning.isScore);

  let axis = -1;
  for (const [at, { meaning, wasAxis }] of columns.entries()) {
    const isBetter = meaning.axisPriority < (columns[axis]?.meaning.axisPriority ?? Infinity);
    if (isBetter && (!meaning.isWeakAxis || hasScore || long || wasAxis)) axis = at;
  }

  const times: number[] = [];
  const series: number[] = [];
  for (const [at, column] of columns.entries()) {
    if (column.meaning.role === 'time') times.push(at);
    else if (at !== axis && column.meaning.role !== 'unnamed' && !column.holdsLabels) series.push(at);
  }
  const parts = series.filter((at) => columns[at]!.meaning.namesPart);
  const elapsed = [...series.filter((at) => columns[at]!.meaning.isElapsed), ...times];
  const loss = columns.findIndex(({ meaning }) => meaning.isLoss && !meaning.isEvaluation);
  return { columns, axis, times, elapsed, loss, series, split: find('split'), run: find('run'), parts, hasScore, long };
}
