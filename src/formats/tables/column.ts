import type { SeriesWriter, Sink } from '../../model/sink.ts';
import { type DecimalMark, STEP_OF_TOTAL } from './cell-numbers.ts';
import { type Meaning, meaningOf } from './names.ts';
import type { Place } from './numbered-lines.ts';

/** The run, and the rank or fold within it, that a row belongs to. */
export interface Owner {
  sink: Sink;
  /** Follows each tag, as in "loss (rank 1)". It is empty for the first rank of a run. */
  suffix: string;
}

/** A column of a table, or a key of JSON lines, and what its cells have shown so far. */
export class Column {
  readonly meaning: Meaning;
  /** Whether its cells are names, even when they are all digits. */
  readonly holdsLabels: boolean;
  writer?: SeriesWriter = undefined;
  /** Whose series `writer` is. */
  owner?: Owner = undefined;
  mark?: DecimalMark = undefined;
  numberCount = 0;
  textCount = 0;
  /** The first text cell before any number. It is reported as damage if numbers follow. */
  firstText?: { text: string; place: Place } = undefined;
  /** For a column named like a time. Its first value decides. */
  holds?: 'wall times' | 'day numbers' | 'durations' | 'unknown' = undefined;
  wasAxis = false;
  wasInConfig = false;

  constructor(public name: string) {
    this.meaning = meaningOf(name);
    this.holdsLabels = ['run', 'source', 'note'].includes(this.meaning.role);
  }
}

/** One row's cells. A cell is `values[at]` when `texts[at]` is undefined, and is empty when that is ''. */
export interface Row {
  width: number;
  values: number[];
  texts: (string | undefined)[];
}

/** A cell as a name. `export` puts an apostrophe before one that a spreadsheet would run as a formula. */
export function labelAt({ values, texts }: Row, at: number): string {
  return at < 0 ? '' : (texts[at]?.replace(/^'(?=\s*[=+\-@＝＋－＠])/, '') ?? String(values[at]));
}

/** A cell such as `3` or `3/10` as a count. NaN for any other. */
export function countAt({ values, texts }: Row, at: number): number {
  if (at < 0) return Number.NaN;
  const text = texts[at];
  if (text === undefined) return values[at]!;
  return text === '' ? Number.NaN : Number(STEP_OF_TOTAL.exec(text)?.[1]);
}

export const emptyRow = (): Row => ({ width: 0, values: [], texts: [] });
