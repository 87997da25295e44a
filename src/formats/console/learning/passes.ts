// Evaluations whose lines do not say what they are, because the line before did:
//
//   Validating...
//   batch 10 loss 0.71
import { type LineRecord, ownCounter } from './record.ts';
import { evaluationShape, type Shape } from './shape.ts';
import { splitIn } from './words.ts';

const LONGEST_ANNOUNCEMENT_CHARS = 120;
const ANNOUNCEMENT =
  /(?:^|[^\w\s/.\\]|\s\s)\s?(?:(?:start|begin|run)\w* |(?:phase|mode):? )?(val|valid|validat\w+|eval|evaluat\w+|test|testing|train|training)(?: phase| (?:the )?model)?[\s.:=*#<>\]-]*$/i;
/** An announcement holds for this many lines without metrics. */
const REACH_LINES = 3;

export class EvaluationPasses {
  private readonly shapes = new WeakMap<Shape, Shape>();
  private announced?: { split: string; linesLeft: number; total?: number; hasBegun: boolean };
  private lastTraining?: LineRecord;

  /** For a line without metrics. */
  readOtherLine(text: string): void {
    const word = text.length <= LONGEST_ANNOUNCEMENT_CHARS ? ANNOUNCEMENT.exec(text)?.[1] : undefined;
    const split = word && splitIn(word.toLowerCase());
    if (split) this.announced = split === 'train' ? undefined : { split, linesLeft: REACH_LINES, hasBegun: false };
    else if (this.announced && --this.announced.linesLeft < 0) this.announced = undefined;
  }

  /** For a line with metrics. Marks it as an evaluation's if it was announced as one. */
  apply(record: LineRecord): void {
    const { announced } = this;
    const { shape } = record;
    if (announced && !shape.namesSplit && this.isInPass(record)) {
      if (!this.shapes.has(shape)) this.shapes.set(shape, evaluationShape(shape, announced.split));
      record.shape = this.shapes.get(shape)!;
      const batch = ownCounter(record);
      this.announced = batch && { ...announced, total: batch.total, linesLeft: REACH_LINES, hasBegun: true };
      return;
    }
    this.announced = undefined;
    if (shape.loss && !shape.isEvaluation) this.lastTraining = record;
  }

  /**
   * Nothing announces the return to training, so a line that could continue the last training line is not in the pass.
   */
  private isInPass(record: LineRecord): boolean {
    const { lastTraining, announced } = this;
    if (!lastTraining || record.epoch?.value !== lastTraining.epoch?.value) return false;
    const [batch, trained] = [ownCounter(record), ownCounter(lastTraining)];
    // A line that names its epoch is as likely to be the training's summary.
    if (!batch) return record.shape.epoch === undefined;
    if (!trained || !record.epoch || (announced!.hasBegun && batch.total !== announced!.total)) return false;
    return batch.total !== trained.total || batch.value < trained.value;
  }
}
