// Finds the series for a value whose column alone does not name it.
import { LIMITS } from '../../model/limits.ts';
import type { SeriesWriter, Sink } from '../../model/sink.ts';
import { Column, type Row } from './column.ts';
import type { Layout } from './layout.ts';
import { namesEvaluation } from './names.ts';

const MOST_RUNS = 10_000;

interface RunColumns {
  sink: Sink;
  tags: Map<string, { source: string; column: Column }>;
}

/** `export` puts an apostrophe before a name that a spreadsheet would run as a formula. */
const labelAt = ({ texts }: Row, at: number): string => (texts[at] ?? '').replace(/^'(?=\s*[=+\-@＝＋－＠])/, '');

export class SeriesNames {
  private readonly runs = new Map<string, RunColumns>();
  private tagCount = 0;
  private lastSplit = '';
  private isLastEvaluation = false;
  private isFull = false;

  constructor(private readonly sink: Sink) {}

  /** The row's split, such as "val", if it is one for evaluation. */
  evaluationSplit({ split }: Layout, { texts }: Row): string | undefined {
    const text = split < 0 ? undefined : texts[split];
    if (!text) return undefined;
    if (text !== this.lastSplit) [this.lastSplit, this.isLastEvaluation] = [text, namesEvaluation(text)];
    return this.isLastEvaluation ? text : undefined;
  }

  /** An evaluation row's `loss` becomes `val/loss`, since it would otherwise be mixed into the training loss. */
  writer(column: Column, split: string | undefined, sink = this.sink): SeriesWriter {
    if (split === undefined) {
      column.writer ??= sink.series(column.name);
      return column.writer;
    }
    const { isEvaluation, isLoss, axisKind } = column.meaning;
    const clashes = !isEvaluation && !axisKind && (isLoss || column.writer !== undefined);
    return sink.series(clashes ? `${split}/${column.name}` : column.name);
  }

  /** For a row of a long table. Undefined past the limits. */
  writerOfLongRow(long: NonNullable<Layout['long']>, row: Row, split: string | undefined): SeriesWriter | undefined {
    const run = this.run(labelAt(row, long.run));
    if (!run) return this.reportFull();
    const [tag, source] = [labelAt(row, long.tag), labelAt(row, long.source)];
    const name = (run.tags.get(tag)?.source ?? source) === source ? tag : `${tag} (${source})`;
    if (!run.tags.has(name)) {
      if (this.tagCount++ >= LIMITS.seriesPerFile) return this.reportFull();
      run.tags.set(name, { source, column: new Column(name) });
    }
    return this.writer(run.tags.get(name)!.column, split, run.sink);
  }

  private run(name: string): RunColumns | undefined {
    if (!this.runs.has(name) && this.runs.size < MOST_RUNS) {
      const sink = name === '' || name === '.' ? this.sink : this.sink.run(name);
      if (sink !== this.sink) sink.facts({ runName: name });
      this.runs.set(name, { sink, tags: new Map() });
    }
    return this.runs.get(name);
  }

  private reportFull(): undefined {
    if (!this.isFull) {
      this.sink.problem(`more than ${MOST_RUNS} runs or ${LIMITS.seriesPerFile} series: the rest are skipped`);
    }
    this.isFull = true;
  }
}
