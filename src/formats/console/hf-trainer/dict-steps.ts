// Finds the step of each dict that the Hugging Face Trainer prints.
//
// A log call wipes the bar with spaces, prints the dict, and draws the bar again at the true step:
//
//    4%|█   | 4/100 [00:02<00:48]\r<spaces>\r{'loss': 2.1, 'epoch': 0.1}
//    5%|█   | 5/100 [00:02<00:47]                <- the dict is of step 5
//
// When stdout is buffered the dicts come later, in a burst, while the wipe and the drawing, on stderr, are on time.
// Such a drawing is kept as a slot, and each late dict takes the oldest slot's step:
//
//    4%|█   | 4/100\r<spaces>\r 5%|█   | 5/100    <- a slot for step 5
//    9%|█   | 9/100\r<spaces>\r10%|█   | 10/100   <- a slot for step 10
//   {'loss': 2.1, ...}
//   {'loss': 1.9, ...}
//
// With no slot and no bar, the step is estimated from the epoch or the dicts are just counted, and the log says so.
import type { ConsoleLog } from '../console-log.ts';
import { type Bar, isDrawnEveryStep } from '../tqdm.ts';
import type { LogDict } from './dict.ts';

/** Far more than fit in Python's buffer. Slots pile up for good when stdout goes to another file. */
const MOST_SLOTS = 4096;
/** Version 4 prints the epoch to two decimals. */
const EPOCH_ROUNDING = 0.005;

const GUESS_NOTES = {
  counted: 'no progress bar gives the steps of the printed metrics, so they are numbered in order',
  estimated: 'some printed metrics have no progress bar after them, so their steps are estimated',
};

interface Waiting {
  dict: LogDict;
  barBefore: Bar;
  followsWipe: boolean;
}

export class DictSteps {
  private slots: Bar[] = [];
  private waiting?: Waiting;
  /** Set when a dict came on time. The next drawing is then that dict's, and must not become a slot. */
  private isDrawingTaken = false;
  private dictsSinceDrawing = 0;
  private last?: { step: number; epoch?: number };
  /** The last dict whose step is known, as a scale from epochs to steps. */
  private scale?: { step: number; epoch: number };
  private trainingStep = 0;
  private trainingInterval?: number;

  constructor(private readonly log: ConsoleLog) {}

  add(dict: LogDict, barBefore: Bar | undefined, isWiped: boolean, wallSec: number): void {
    if (this.waiting) this.placeLate(this.waiting.dict, this.waiting.barBefore);
    this.waiting = undefined;
    const isFirst = ++this.dictsSinceDrawing === 1;
    const mayBeOnTime = isWiped ? isFirst || this.slots.length === 0 : isFirst && this.slots.length === 0;
    this.isDrawingTaken = mayBeOnTime;
    if (dict.step !== undefined) this.write(dict, dict.step, barBefore?.elapsedSec ?? wallSec);
    else if (!barBefore) this.placeByGuess(dict, wallSec, Infinity);
    else if (mayBeOnTime) this.waiting = { dict, barBefore, followsWipe: isWiped };
    else this.placeLate(dict, barBefore);
  }

  /** The training bar was drawn. `isSlot`: it was wiped first, and not to print something else. */
  draw(bar: Bar, isSlot: boolean): void {
    if (this.waiting) this.placeOnTime(this.waiting, bar.count);
    else if (isSlot && !this.isDrawingTaken && this.slots.push(bar) > MOST_SLOTS) this.slots.shift();
    this.isDrawingTaken = false;
    this.dictsSinceDrawing = 0;
  }

  /** The file ends before the bar. A point cannot be moved later, so the dict waits unless the next drawing's step is certain. */
  pause(isMidLine: boolean): void {
    const { waiting } = this;
    if (!waiting) return;
    const step = this.predictStep(waiting);
    if (step !== undefined) this.placeOnTime(waiting, step);
    else if (waiting.followsWipe || isMidLine) {
      this.log.sink.leftover('the last metrics wait for the progress bar that gives their step', 0, 'note');
    } else {
      this.noteGuess('estimated');
      this.placeOnTime(waiting, waiting.barBefore.count);
    }
  }

  /** Something else was printed, so no drawing is on its way. */
  interrupt(): void {
    if (this.waiting) this.waiting.followsWipe = false;
  }

  restart(): void {
    this.slots = [];
    this.last = this.scale = this.trainingInterval = undefined;
    this.trainingStep = 0;
  }

  /** The step that the next drawing will show, where it is all but certain. */
  private predictStep({ dict, barBefore }: Waiting): number | undefined {
    const { count, total, stepSec } = barBefore;
    if (this.slots.length > 0) return undefined;
    if (isDrawnEveryStep(barBefore) || count === total) return count;
    if (dict.kind !== 'training')
      return this.last?.step === count && this.last.epoch === dict.epoch ? count : undefined;
    const due = this.trainingStep + (this.trainingInterval ?? Number.NaN);
    return due >= count && due <= total && (due - count) * stepSec < 1 ? due : undefined;
  }

  private placeOnTime({ dict, barBefore }: Waiting, step: number): void {
    this.waiting = undefined;
    this.slots = [];
    // The clock of the drawing before is at most a moment behind, and is the same whether or not the next has come.
    this.placeKnown(dict, step, barBefore.elapsedSec);
  }

  private placeLate(dict: LogDict, barBefore: Bar): void {
    // Other messages written through the bar leave slots too.
    const earliest = this.earliestStep(dict);
    while (this.slots.length > 1 && this.slots[0]!.count < earliest) this.slots.shift();
    const slot = this.slots.shift();
    if (slot) this.placeKnown(dict, slot.count, slot.elapsedSec);
    else this.placeByGuess(dict, Number.NaN, barBefore.total);
  }

  /** With a streamed data set the epoch leaps to the next whole number, so the scale holds only within one. */
  private earliestStep({ epoch = Number.NaN }: LogDict): number {
    const { scale } = this;
    if (!scale || Math.floor(epoch) !== Math.floor(scale.epoch)) return 0;
    return Math.floor((0.97 * scale.step * (epoch - EPOCH_ROUNDING)) / (scale.epoch + EPOCH_ROUNDING));
  }

  private placeKnown(dict: LogDict, step: number, wallSec: number): void {
    if (dict.epoch && step > 0) this.scale = { step, epoch: dict.epoch };
    this.write(dict, Math.max(step, this.last?.step ?? 0), wallSec);
  }

  /** Never goes back, which would look like a resume. */
  private placeByGuess(dict: LogDict, wallSec: number, totalSteps: number): void {
    const { scale, last } = this;
    const lastStep = last?.step ?? 0;
    const scaled = scale && dict.epoch ? Math.round((scale.step * dict.epoch) / scale.epoch) : Number.NaN;
    const counted = dict.kind !== 'training' && last?.epoch === dict.epoch ? lastStep : lastStep + 1;
    const isScaled = Number.isFinite(scaled);
    this.noteGuess(isScaled ? 'estimated' : 'counted');
    this.write(dict, isScaled ? Math.max(lastStep, Math.min(scaled, totalSteps)) : counted, wallSec);
  }

  private write({ kind, fields, epoch }: LogDict, step: number, wallSec: number): void {
    for (const [tag, value] of fields) this.log.sink.series(tag).append(step, wallSec, value);
    this.last = { step, epoch };
    if (kind !== 'training') return;
    // Logged steps are multiples of the interval. The first may not be, as with `logging_first_step`.
    const interval = step - this.trainingStep;
    this.trainingInterval = step > 1 && step % interval === 0 ? interval : undefined;
    this.trainingStep = step;
  }

  private noteGuess(guess: keyof typeof GUESS_NOTES): void {
    this.log.note(GUESS_NOTES[guess]);
    this.log.sink.facts({ guessedSteps: guess });
  }
}
