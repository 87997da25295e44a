// Which of a row's columns is the axis, which give the time, and which are series.
import type { Column, Row } from './column.ts';
import { namesEvaluation, type Role } from './names.ts';

/** Positions in `columns`; -1 for a part that the row lacks. */
export interface Layout {
  columns: readonly Column[];
  axis: number;
  /** The epoch, if the axis may start again with it. */
  epoch: number;
  /** Where the axis is the epoch: the layout for if a column such as `batch` turns out to count its batches. */
  byBatch?: Layout;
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
  const [split, run] = [find('split'), find('run')];
  const epoch = columns[axis]?.meaning.mayCountBatches ? columns.findIndex(({ meaning }) => meaning.isEpoch) : -1;
  const layout: Layout = { columns, axis, epoch, times, elapsed, loss, series, split, run, parts, hasScore, long };
  const batch = columns[axis]?.meaning.isEpoch ? columns.findIndex(({ meaning }) => meaning.mayCountBatches) : -1;
  if (batch >= 0)
    layout.byBatch = { ...layout, axis: batch, epoch: axis, series: series.with(series.indexOf(batch), axis) };
  return layout;
}

/** Whether a row's split or tag names an evaluation, or else all its scores do. */
export function isEvaluationRow({ columns, split, long }: Layout, { texts }: Row): boolean {
  if ([split, long?.tag ?? -1].some((at) => at >= 0 && namesEvaluation(texts[at] ?? ''))) return true;
  const scores = columns.filter(({ meaning }, at) => meaning.isScore && texts[at] === undefined);
  return scores.length > 0 && scores.every(({ meaning }) => meaning.isEvaluation);
}
