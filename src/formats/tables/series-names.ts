// Finds the series for a value whose column alone does not name it.
import { LIMITS } from '../../model/limits.ts';
import type { SeriesWriter, Sink } from '../../model/sink.ts';
import { Column, labelAt, type Owner, type Row } from './column.ts';
import type { Layout } from './layout.ts';
import { namesEvaluation } from './names.ts';

export class SeriesNames {
  private readonly longColumns = new Map<string, { source: string; column: Column }>();
  /** The series that have been opened, for as long as they may have to be withdrawn. */
  private opened?: [Sink, string][] = [];
  private lastSplit = '';
  private isLastSplitEvaluation = false;

  /** The row's split, such as "val", if it is one for evaluation. */
  evaluationSplit({ split }: Layout, { texts }: Row): string | undefined {
    const text = split < 0 ? undefined : texts[split];
    if (!text) return undefined;
    if (text !== this.lastSplit) [this.lastSplit, this.isLastSplitEvaluation] = [text, namesEvaluation(text)];
    return this.isLastSplitEvaluation ? text : undefined;
  }

  /** An evaluation row's `loss` becomes `val/loss`, since it would otherwise be mixed into the training loss. */
  writer(column: Column, split: string | undefined, owner: Owner): SeriesWriter {
    if (split === undefined) {
      if (column.owner !== owner) [column.owner, column.writer] = [owner, this.open(column.name, owner)];
      return column.writer!;
    }
    const { isEvaluation, isLoss, axisKind } = column.meaning;
    const clashes = !isEvaluation && !axisKind && (isLoss || column.writer !== undefined);
    return this.open(clashes ? `${split}/${column.name}` : column.name, owner);
  }

  /** Withdraws the series so far, or keeps them for good. */
  settle(withdraws: boolean): void {
    if (withdraws) for (const [sink, tag] of this.opened ?? []) sink.withdrawSeries(tag);
    this.opened = undefined;
  }

  /** The column that a row of a long table stands for. Undefined past the limit. */
  columnOfLongRow({ long, run }: Layout, row: Row): Column | undefined {
    const { longColumns } = this;
    const [runName, tag, source] = [labelAt(row, run), labelAt(row, long!.tag), labelAt(row, long!.source)];
    const name = (longColumns.get(`${runName}\0${tag}`)?.source ?? source) === source ? tag : `${tag} (${source})`;
    const key = `${runName}\0${name}`;
    if (!longColumns.has(key) && longColumns.size < LIMITS.seriesPerFile) {
      longColumns.set(key, { source, column: new Column(name) });
    }
    return longColumns.get(key)?.column;
  }

  private open(name: string, { sink, suffix }: Owner): SeriesWriter {
    this.opened?.push([sink, name + suffix]);
    return sink.series(name + suffix);
  }
}
