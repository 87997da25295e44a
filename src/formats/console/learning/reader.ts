// The general reader: learns a job's metrics, step and total from whatever lines recur in its console log.
//
// parser.ts turns a line into a record, and kinds.ts finds the lines that are like it. A kind waits until its lines
// recur and show where their step comes from. Then it has an axis of its own, or, like an evaluation, is written at
// the step that training has reached. The leader is the kind that is the training line: it gives the job's loss, step
// and total.
import type { LineUse } from '../../../model/sink.ts';
import { BarSpeed } from '../bar-speed.ts';
import type { ConsoleLog } from '../console-log.ts';
import { type Line, sampleOf } from '../line.ts';
import type { Bar } from '../tqdm.ts';
import type { Axis } from './axis.ts';
import { Headers } from './headers.ts';
import type { LineKind } from './kind.ts';
import { KindSeries } from './kind-series.ts';
import { LineKinds } from './kinds.ts';
import { LineParser } from './parser.ts';
import { EvaluationPasses } from './passes.ts';
import { PlainBar } from './plain-bar.ts';
import { type LineRecord, ownCounter } from './record.ts';
import {
  addsToTraining,
  countsSomethingElse,
  isCoarser,
  isOfTraining,
  isShorterPass,
  isWholeOf,
  leadPriority,
  stepBeside,
} from './roles.ts';
import { Totals } from './totals.ts';

const MOST_OPEN_KINDS = 32;
/** Between equals, a kind with more lines in a row than this leads, however long the leader's streak was. */
const STREAK_THAT_LEADS = 300;
const FINISHED =
  /(?:^|[-:\]|=*>] ?)(?:finished training|training (?:is |has )?(?:complete|completed|finished|done))(?:[.! =*]*$| in \d)/i;

export class GeneralReader {
  private readonly parser = new LineParser();
  private readonly kinds = new LineKinds();
  private readonly headers = new Headers();
  private readonly passes = new EvaluationPasses();
  private readonly totals = new Totals();
  private readonly takenTags = new Set<string>();
  private readonly barSpeed: BarSpeed;
  private open: LineKind[] = [];
  private leader?: LineKind;
  private lastTraining?: LineKind;
  private plainBar?: PlainBar;

  constructor(
    private readonly log: ConsoleLog,
    /** Called when the first leader is found, before its values are written. */
    private readonly onLead: () => void,
  ) {
    this.barSpeed = new BarSpeed(log.sink);
  }

  get hasTrainingLine(): boolean {
    return this.leader !== undefined;
  }

  /** Which line was taken for what. */
  get uses(): LineUse[] {
    const written = this.open.filter(({ series }) => series!.tags.length > 0);
    written.sort((a, b) => Number(b === this.leader) - Number(a === this.leader));
    return written.map((kind) => ({
      line: sampleOf(kind.last.text),
      role: kind.shape.isEvaluation ? 'evaluation' : kind === this.leader ? 'training' : 'other',
      step: kind.axis?.description,
      lossTag: kind.series!.tagOf(kind.shape.loss),
      tags: kind.series!.tags,
    }));
  }

  /** Returns whether the line gave metrics. */
  read(line: Line): boolean {
    this.headers.countLine(line.text);
    const record = this.parser.parse(line);
    if (record) this.headers.apply(record);
    if (!record?.shape.metrics.length) this.passes.readOtherLine(line.text);
    else if (this.add(record)) return true;
    if (line.bar) this.followPlainBar(line.bar, record);
    else if (!record?.shape.loss || !record.shape.counters.length) this.readOtherLine(line.text);
    return false;
  }

  /** Whether a last line without a newline is whole. A bar's is: it gets its end only when the next drawing begins. */
  acceptsUnfinished({ bar }: Line): boolean {
    return bar !== undefined && (this.leader !== undefined || /loss/i.test(bar.description + bar.postfix));
  }

  /** Withdraws all that it wrote, since another reader has claimed the log. */
  withdraw(): void {
    for (const kind of this.open) kind.withdraw();
    this.barSpeed.withdraw();
    if (this.leader) this.log.sink.facts({ lossTag: undefined, stepUnit: undefined, guessedSteps: undefined });
    this.open = [];
    this.leader = this.plainBar = undefined;
  }

  /** Returns whether lines of its kind are written. */
  private add(record: LineRecord): boolean {
    this.passes.apply(record);
    const kind = this.kinds.kindOf(record);
    // Many records are kept, and only the newest one's text is shown.
    if (kind.last !== record) kind.last.text = '';
    record.trainingStep = this.leader?.step;
    kind.last = record;
    if (record.shape.loss && !record.shape.isEvaluation) this.countStreak(kind);
    if (kind.series) this.write(kind, record);
    else {
      kind.wait(record);
      if (this.open.length < MOST_OPEN_KINDS) this.decide(kind);
    }
    if (kind.series && kind === this.leader) this.parser.noteTrainingLine();
    return kind.series !== undefined;
  }

  private countStreak(kind: LineKind): void {
    kind.streak = kind === this.lastTraining ? kind.streak + 1 : 1;
    kind.longestStreak = Math.max(kind.longestStreak, kind.streak);
    this.lastTraining = kind;
  }

  private decide(kind: LineKind): void {
    const { shape, undecided } = kind;
    const { leader } = this;
    if (!shape.loss && shape.isRemark) return;
    const found = shape.isEvaluation && leader ? undefined : kind.findAxis(this.totals);
    const axis = found && isOfTraining(kind, found) && !(leader && isCoarser(found, leader, kind)) ? found : undefined;
    const hasPlace = found !== undefined || shape.isEvaluation || !ownCounter(kind.last);
    if (!axis && !(leader && hasPlace && addsToTraining(undecided) && !countsSomethingElse(kind, leader))) return;

    if (axis && this.shouldLead(kind, axis)) this.lead(kind, axis);
    const qualifier = !axis && shape.epoch ? 'epoch' : undefined;
    this.open.push(kind);
    for (const record of kind.open(new KindSeries(this.log.sink, this.takenTags, qualifier), axis))
      this.write(kind, record);
  }

  private shouldLead(kind: LineKind, axis: Axis): boolean {
    const { leader } = this;
    if (!leader) return true;
    const advantage = leadPriority(leader, leader.axis!) - leadPriority(kind, axis);
    if (advantage === 0 && isShorterPass(kind, leader)) return false;
    if (advantage === 0 && isWholeOf(kind, leader)) return true;
    return advantage === 0 ? kind.streak > Math.min(leader.longestStreak, STREAK_THAT_LEADS) : advantage > 0;
  }

  private lead(kind: LineKind, axis: Axis): void {
    const before = this.leader;
    if (!before) this.onLead();
    this.leader = kind;
    this.plainBar = new PlainBar(kind);
    this.barSpeed.withdraw();
    // Epochs and line numbers do not fit on an axis of steps, so those kinds are decided again.
    if (before && before.axis!.kind !== axis.kind) {
      for (const other of this.open) other.withdraw();
      this.open = this.open.filter((other) => other.series);
    }
    this.log.sink.facts({
      stepUnit: axis.kind === 'epoch' ? 'epoch' : undefined,
      guessedSteps: axis.kind === 'lines' ? 'counted' : undefined,
    });
  }

  private write(kind: LineKind, record: LineRecord): void {
    if (!kind.axis) {
      const step = stepBeside(record, this.leader);
      kind.writeAt(record, step);
      if (step > (this.leader?.step ?? step) && this.leader?.axis?.kind === 'counter') this.log.progress.setStep(step);
      return;
    }
    if (this.log.progress.hasFailed && kind.step !== undefined && record.processLabel !== kind.first.processLabel)
      kind.expectRestart();
    const stepBefore = kind.step;
    if (!kind.writeOnAxis(record)) return;
    if (kind !== this.leader && kind.axis.kind === this.leader?.axis?.kind && this.shouldLead(kind, kind.axis))
      this.lead(kind, kind.axis);
    if (kind === this.leader) this.advance(kind, record, stepBefore);
  }

  private advance(leader: LineKind, { bar, shape }: LineRecord, stepBefore: number | undefined): void {
    const { progress, sink } = this.log;
    const step = leader.step!;
    if (bar) this.barSpeed.draw(bar, step);
    if (step === stepBefore) return;
    for (const kind of this.open) kind.flush();
    sink.facts({ lossTag: shape.isEvaluation ? undefined : leader.series!.tagOf(shape.loss) });
    if (stepBefore !== undefined && step < stepBefore) progress.beginAttempt();
    if (!bar) this.plainBar?.compareWith(step);
    this.publishTotal();
    if (leader.axis!.kind !== 'lines') progress.setStep(step);
    // A dying job draws its bar once more, and one rank's last line can follow another's traceback.
    progress.noteActivity();
    if (!progress.hasFailed) progress.advance();
  }

  private publishTotal(): void {
    const { axis, step = 0, stride } = this.leader!;
    const total = this.plainBar?.paired?.total || axis?.totalSteps(this.totals);
    // A total that training has passed was of something else.
    this.log.progress.setTotal(total !== undefined && step <= total + stride ? total : undefined);
  }

  private followPlainBar(bar: Bar, record: LineRecord | undefined): void {
    this.totals.readBar(bar);
    if (bar.isNested || record?.shape.isEvaluation || !this.plainBar?.draw(bar)) return;
    this.barSpeed.draw(bar, bar.count);
    this.log.progress.setStep(bar.count);
  }

  private readOtherLine(text: string): void {
    if (this.totals.read(text) && this.leader) this.publishTotal();
    if (this.leader && FINISHED.test(text)) this.log.progress.finish();
  }
}
