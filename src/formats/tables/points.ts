// Turns rows into points, for tables and JSON lines alike.

import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import { BatchTrial } from './batch-trial.ts';
import { STEP_OF_TOTAL } from './cell-numbers.ts';
import type { Column, Owner, Row } from './column.ts';
import { mayBeTimeOfDay, readDuration } from './durations.ts';
import { GarbledNames } from './garbled-names.ts';
import type { Layout } from './layout.ts';
import { type Place, quote, report } from './numbered-lines.ts';
import { type CountingOwner, MOST_RUNS, Owners } from './owners.ts';
import { SecondWriter } from './second-writer.ts';
import { SeriesNames } from './series-names.ts';
import { WallClock } from './wall-clock.ts';

/** Keras writes a metric that is a vector as a list. */
const LIST_OR_FLAG = /^["[{]|^(true|false)$/i;

export class Points {
  readonly garbled: GarbledNames;
  private readonly clock: WallClock;
  private readonly names = new SeriesNames();
  private owners: Owners;
  private readonly secondWriters = new Map<Column, SecondWriter>();
  private trial?: BatchTrial = new BatchTrial();
  private isByBatch = false;
  private isWritingAgain = false;
  private axis?: Column;
  /** The name of the first axis that had an epoch beside it. */
  private counter?: string;
  private isFull = false;
  private axisKind?: 'step' | 'epoch';
  private step = 0;
  private totalSteps?: number;

  constructor(private readonly sink: Sink) {
    this.garbled = new GarbledNames(sink);
    this.clock = new WallClock(sink);
    this.owners = new Owners(sink);
  }

  write(given: Layout, row: Row, place: Place): void {
    const layout = (this.isByBatch && given.byBatch) || given;
    const { columns, axis } = layout;
    // Among rows that count steps, one with only an epoch is a summary of that epoch, and belongs at the latest step.
    const isSummary = this.axisKind === 'step' && layout.epoch < 0 && columns[axis]?.meaning.axisKind === 'epoch';
    // So does one with only W&B's count of log calls, once the job has logged a count of its own.
    const isLogCallCount = columns[axis]?.name === '_step' && this.axisKind === 'step' && this.axis !== columns[axis];
    if (!isSummary && !isLogCallCount && !this.moveStep(layout, row, place)) return;
    const owner = this.owners.of(layout, row, this.step);
    if (owner) {
      if (layout.epoch >= 0 && row.texts[axis] !== '') this.addEpochsBefore(layout, row, owner);
      this.writeCells(layout, row, place, owner);
    } else this.reportFull();
    if (this.trial) this.tryBatches(this.trial, layout, row, place);
  }

  private addEpochsBefore(layout: Layout, row: Row, { steps }: CountingOwner): void {
    const { name } = layout.columns[layout.axis]!;
    this.counter ??= name;
    if (name !== this.counter) return;
    this.step = steps.stepOf(layout, row, this.step);
    // The 20 in `5/20` is then one epoch's batches.
    if (row.texts[layout.axis] !== undefined && (steps.isPerEpoch || this.isByBatch)) this.noteTotal(undefined);
  }

  /** Once the batch has turned out to be the axis, the rows that were put at their epoch are written again. */
  private tryBatches(trial: BatchTrial, layout: Layout, row: Row, place: Place): void {
    const countsBatches = trial.countsBatches(layout, row, place);
    if (countsBatches === undefined) return;
    this.trial = undefined;
    this.names.settle(countsBatches);
    if (!countsBatches) return;
    [this.isByBatch, this.axisKind, this.step, this.owners] = [true, 'step', 0, new Owners(this.sink)];
    this.secondWriters.clear();
    // The 10 in `3/10` was a number of epochs.
    this.noteTotal(undefined);
    this.isWritingAgain = true;
    for (const each of trial.rows) this.write(each.layout, each.row, each.place);
    this.isWritingAgain = false;
  }

  private writeCells(layout: Layout, row: Row, place: Place, owner: Owner): void {
    const { columns, long } = layout;
    const { values, texts } = row;
    const { step } = this;
    readDurations(layout, row);
    const wallSec = this.clock.read(layout, row, place);
    const split = this.names.evaluationSplit(layout, row);
    if (!split && this.isLateCopy(layout, row, wallSec)) return;

    if (layout.run >= 0) this.garbled.check(texts[layout.run], place);
    this.garbled.check(owner.suffix, place);
    this.garbled.check(split, place);

    if (long && texts[long.tag]) {
      this.garbled.check(texts[long.tag], place);
      const text = texts[long.value];
      const column = text === undefined ? this.names.columnOfLongRow(layout, row) : undefined;
      if (column) this.names.writer(column, split, owner).append(step, wallSec, values[long.value]!);
      else if (text === undefined) this.reportFull();
      else if (text !== '') this.reportText(texts[long.tag]!, text, place);
      return;
    }
    for (const at of layout.series) {
      const column = columns[at]!;
      const text = texts[at];
      if (owner.suffix !== '' && column.meaning.namesPart) continue;
      if (text === undefined) {
        if (column.numberCount === 0) this.garbled.check(column.name, place);
        if (++column.numberCount <= 2) this.noteNumber(column, values[at]!);
        this.names.writer(column, split, owner).append(step, wallSec, values[at]!);
      } else if (text !== '') this.noteText(column, text, place);
    }
    for (const at of layout.times) {
      if (texts[at] !== undefined || columns[at]!.holds !== 'durations') continue;
      this.names.writer(columns[at]!, split, owner).append(step, wallSec, values[at]!);
    }
  }

  /** Rows that name their run or rank are told apart by that. */
  private isLateCopy({ columns, loss, elapsed, run, parts, long }: Layout, row: Row, wallSec: number): boolean {
    if (loss < 0 || (Number.isNaN(wallSec) && elapsed.length === 0)) return false;
    const column = columns[loss];
    if (!column || row.texts[loss] !== undefined || run >= 0 || parts.length > 0 || long) return false;
    const sec = Number.isNaN(wallSec) ? row.values[elapsed.find((at) => row.texts[at] === undefined) ?? -1] : wallSec;
    if (sec === undefined) return false;
    if (!this.secondWriters.has(column)) this.secondWriters.set(column, new SecondWriter());
    return this.secondWriters.get(column)!.isLateCopy(this.step, sec);
  }

  /** Returns false for a row that cannot be placed. Without any axis, the step is the row's number. */
  private moveStep({ columns, axis }: Layout, { values, texts }: Row, place: Place): boolean {
    const text = axis < 0 ? '' : texts[axis];
    if (text === '') {
      if (axis < 0 && this.axisKind === undefined) this.step++;
      return true;
    }
    const { name, meaning } = columns[axis]!;
    const ofTotal = text === undefined ? null : STEP_OF_TOTAL.exec(text);
    const step = text === undefined ? values[axis]! : Number(ofTotal?.[1]);
    if (!Number.isFinite(step)) {
      report(this.sink, place, `${quote(text ?? String(step))} in ${quote(name)} is no step, so the row is skipped`);
      return false;
    }
    this.step = step;
    columns[axis]!.wasAxis = true;
    if (meaning.isEpoch !== (this.axis?.meaning.isEpoch ?? false)) {
      this.sink.facts({ stepUnit: meaning.isEpoch ? 'epoch' : undefined });
    }
    this.axis = columns[axis];
    if (!this.isByBatch) this.axisKind = meaning.axisKind;
    if (ofTotal) this.noteTotal(Number(ofTotal[2]));
    return true;
  }

  private noteNumber(column: Column, value: number): void {
    const { firstText, numberCount, textCount, meaning } = column;
    // Reinforcement learners log their running count as `total_steps` too, so it is a total only if it stays the same.
    if (meaning.isTotalSteps && value >= this.step) this.confirmTotal(numberCount, value);
    if (firstText && numberCount === 2 && textCount <= 2) this.reportText(column.name, firstText.text, firstText.place);
  }

  private confirmTotal(numberCount: number, value: number): void {
    if (numberCount === 1) this.totalSteps = value;
    else if (value === this.totalSteps) this.sink.facts({ totalSteps: value });
  }

  private noteTotal(totalSteps: number | undefined): void {
    if (totalSteps !== this.totalSteps) this.sink.facts({ totalSteps });
    this.totalSteps = totalSteps;
  }

  /** Reports text in a column of numbers, or text with digits under a metric's name. A column of only text is ignored. */
  private noteText(column: Column, text: string, place: Place): void {
    if (LIST_OR_FLAG.test(text)) return;
    if (column.numberCount > column.textCount || (column.meaning.isScore && /^[^a-z]*\d/i.test(text))) {
      this.reportText(column.name, text, place);
    } else if (column.textCount++ === 0) column.firstText = { text, place };
  }

  private reportFull(): void {
    if (!this.isFull) {
      this.sink.problem(`more than ${MOST_RUNS} runs or ${LIMITS.seriesPerFile} series: the rest are skipped`);
    }
    this.isFull = true;
  }

  private reportText(name: string, text: string, place: Place): void {
    if (this.isWritingAgain) return;
    report(this.sink, place, `${quote(text)} in ${quote(name)} is not a number, so it is skipped`);
  }
}

/** Turns cells such as `1m 33s` into seconds. */
function readDurations({ columns, elapsed }: Layout, { values, texts }: Row): void {
  for (const at of elapsed) {
    const text = texts[at];
    if (!text) continue;
    const { meaning, holds } = columns[at]!;
    const isDuration = meaning.isElapsed || holds === 'durations' || (holds === undefined && !mayBeTimeOfDay(text));
    const sec = isDuration ? readDuration(text) : undefined;
    if (sec !== undefined) [values[at], texts[at]] = [sec, undefined];
  }
}
