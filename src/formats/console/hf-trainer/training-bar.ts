// Picks the bar that counts a whole training's steps from among those for evaluation, downloads and single epochs.
// A bar is not used until there is evidence for it, since a wrong total is worse than none. Evidence is a Trainer's
// dict printed through it, a banner that gives its total (`Total optimization steps = 1,000`), or a name like `Steps:`.
import { BarSpeed } from '../bar-speed.ts';
import type { ConsoleLog } from '../console-log.ts';
import { type Bar, isDrawnEveryStep } from '../tqdm.ts';

/** diffusers and verl, among others, name their one bar so. */
const WHOLE_TRAINING = /^(?:(?:train(?:ing)? |total )?steps|training progress)$/i;
/** Drawings kept of a bar that may yet prove to be the training bar. */
const MOST_UNPROVEN_DRAWINGS = 2000;

/** What came between a drawing and the one before. A wipe shows that something was logged through the bar. */
type Evidence = 'training dict' | 'wipe' | undefined;

export class TrainingBar {
  /** The training bar's last drawing. */
  current?: Bar;
  private unproven: Bar[] = [];
  private unprovenWipes = 0;
  private announcedTotal?: number;
  private epochTotal?: number;
  private isCertain = false;
  /** The steps between its last two drawings. */
  private stride = 0;
  private readonly speed: BarSpeed;

  constructor(
    private readonly log: ConsoleLog,
    private readonly onRestart: () => void,
  ) {
    this.speed = new BarSpeed(log.sink);
  }

  /** The last drawing of the bar that may be the training bar. */
  get candidate(): Bar | undefined {
    return this.unproven.at(-1);
  }

  announce(totalSteps: number): void {
    this.announcedTotal = totalSteps;
  }

  /** Whether the drawing carries on a known bar, whatever may follow it on its line. */
  continues(bar: Bar): boolean {
    return [this.current, this.candidate].some((known) => known && isSameBar(known, bar) && bar.count >= known.count);
  }

  /** Returns whether this is the training bar. */
  draw(bar: Bar, evidence: Evidence): boolean {
    const isNamed = bar.total === this.announcedTotal || WHOLE_TRAINING.test(bar.description);
    if (bar.isNested || (bar.description !== '' && !isNamed)) return false;
    const isCertain = evidence === 'training dict' || bar.total === this.announcedTotal;
    if (this.current && isSameBar(this.current, bar)) {
      if (this.isNextEpoch(bar, this.current)) return false;
    } else {
      const earlier = this.holdUnproven(bar, evidence);
      // Where escape sequences are stripped, an evaluation bar is wiped once and looks like the main one.
      const isLikely = isNamed || this.unprovenWipes > (this.current ? 1 : 0);
      if (!isCertain && (!isLikely || bar.total === this.epochTotal)) return false;
      this.isCertain = false;
      for (const drawing of earlier.slice(0, -1)) this.follow(drawing);
    }
    this.isCertain ||= isCertain;
    this.unproven = [];
    this.follow(bar);
    return true;
  }

  private holdUnproven(bar: Bar, evidence: Evidence): Bar[] {
    const { candidate } = this;
    if (!candidate || !isSameBar(candidate, bar) || bar.count < candidate.count) {
      this.unproven = [];
      this.unprovenWipes = 0;
    }
    if (evidence === 'wipe') this.unprovenWipes++;
    if (this.unproven.push(bar) > MOST_UNPROVEN_DRAWINGS) this.unproven.shift();
    return this.unproven;
  }

  /** A bar that fills up and starts again counts one epoch, so what it said is withdrawn. */
  private isNextEpoch(bar: Bar, before: Bar): boolean {
    if (this.isCertain || bar.count >= before.count || before.count < before.total - this.stride) return false;
    this.epochTotal = bar.total;
    this.current = undefined;
    if (this.log.isLearnt) return true;
    this.log.progress.setTotal(undefined);
    this.log.progress.setStep(undefined);
    return true;
  }

  private follow(bar: Bar): void {
    const { progress } = this.log;
    const before = this.current;
    const isNew = !before || !isSameBar(before, bar) || bar.count < before.count;
    this.current = bar;
    if (isNew && before) this.onRestart();
    const stride = bar.count - (isNew ? 0 : before.count);
    if (stride > 0) this.stride = stride;
    if (this.log.isLearnt) return;

    if (isNew) progress.beginAttempt();
    progress.setTotal(bar.total);
    progress.setStep(bar.count);
    if (stride > 0 && isDrawnEveryStep(bar)) progress.advance();
    this.speed.draw(bar, bar.count);
  }
}

const isSameBar = (a: Bar, b: Bar): boolean => a.total === b.total && a.description === b.description;
