// The incidents of a console log's latest attempt. One that the job outlived, or that an earlier attempt had,
// moves to the record of earlier deaths.

import { signatureOf } from '../../../conventions/failures.ts';
import type { Incident } from '../../../model/incident.ts';
import { EarlierDeaths } from './earlier-deaths.ts';
import { marksUncaught } from './process-label.ts';

const MOST_INCIDENTS = 32_768;
/** Past this many incidents, only a root cause keeps its frames: thousands of ranks print the same ones. */
const MOST_WITH_FRAMES = 256;
/** Only this many are ever marked `mayBeCaught`. A job with more incidents has surely died. */
const MOST_MARKED = 256;
/** The progress, as weighed by `noteProgress`, that shows the job to have survived an error. A dying job can give 1. */
const PROGRESS_TO_OUTLIVE = 2;
/** Other ranks go on for a moment after one has died, and a job for a while after Slurm has cancelled it. */
const PROGRESS_TO_OUTLIVE_DEATH = 200;
/** After this much, what died may have been another step or child of the same script. */
const PROGRESS_TO_DOUBT_DEATH = 4;
/** This many ordinary lines between a death and more progress are taken for the start of a new attempt. */
const LINES_OF_A_START = 5;
/** Ordinary lines after which an error is history even with no progress, as in a log whose steps cannot be read. */
const LINES_TO_OUTLIVE = 40;
const LINES_TO_OUTLIVE_DEATH = 400;
/**
 * Ordinary lines between two errors without rank labels that show a new attempt. With fewer, it may be another rank.
 */
const LINES_BETWEEN_ATTEMPTS = 15;

interface Entry {
  incident: Incident;
  label: string;
  isRoot: boolean;
}

export class IncidentList {
  readonly earlier = new EarlierDeaths();
  /** Whether any of the incidents is more than a hint. */
  hasFailed = false;
  private entries: Entry[] = [];
  private readonly listed = new Set<Incident>();
  private readonly lastRootOf = new Map<string, Entry>();
  /** The last that were outlived, in case a launcher or a time-out shows after all that their process died. */
  private outlived: Entry[] = [];
  private progressSince = 0;
  private linesSince = 0;
  /** Whether some process has surely died, rather than printed an error. */
  private hasDeath = false;
  private hasLauncherEnded = false;

  get all(): Incident[] {
    return this.entries.map(({ incident }) => incident);
  }

  add(incident: Incident, label: string): void {
    const { role, name } = signatureOf(incident.text);
    const entry = { incident, label, isRoot: incident.kind === 'exception' && role === 'root' };
    if (this.listed.has(incident)) {
      // Its chain has grown, so only now may it turn out to be fatal, or the launcher's own.
      this.hasLauncherEnded ||= name === 'exit code';
      return;
    }
    if ((incident.kind === 'exit' || role === 'waiter') && this.progressSince <= PROGRESS_TO_OUTLIVE_DEATH / 10)
      this.restoreOutlived();
    if (entry.isRoot && this.beginsAttempt(entry)) this.clear(this.hasDeath || this.hasLauncherEnded);
    if (entry.isRoot) this.replaceEarlierRoot(entry, name === 'exception');
    if (this.entries.length >= MOST_WITH_FRAMES && !entry.isRoot) incident.frames = incident.earlier = undefined;
    this.push(entry);
    this.hasLauncherEnded ||= incident.kind === 'exception' && name === 'exit code';
    if (incident.kind !== 'hint') this.progressSince = this.linesSince = 0;
  }

  /** A step weighs 2, and a weaker sign, such as a bar's drawing, 1. */
  noteProgress(weight: number): void {
    this.progressSince += weight;
    if (this.entries.length === 0) return;
    if (this.progressSince >= PROGRESS_TO_DOUBT_DEATH && this.progressSince - weight < PROGRESS_TO_DOUBT_DEATH)
      this.markMayBeCaught(({ kind, text }) => kind !== 'exception' && signatureOf(text).role !== 'outside');
    const hasRestarted = this.hasDeath && this.linesSince >= LINES_OF_A_START;
    if (this.progressSince < (this.hasDeath && !hasRestarted ? PROGRESS_TO_OUTLIVE_DEATH : PROGRESS_TO_OUTLIVE)) return;
    const { entries } = this;
    this.clear(hasRestarted && !this.mayAllBeCaught);
    if (!hasRestarted) this.outlived = entries;
  }

  /** For a line that is neither progress nor part of a death. */
  noteOrdinaryLine(): void {
    // A bare `Killed` amid other text may be only a word, as in a model's sample.
    if (this.linesSince === 0) this.markMayBeCaught(({ kind, text }) => kind === 'exit' && /^\w+$/.test(text));
    if (++this.linesSince < (this.hasDeath ? LINES_TO_OUTLIVE_DEATH : LINES_TO_OUTLIVE)) return;
    const { entries, hasDeath } = this;
    this.clear(hasDeath && !this.mayAllBeCaught);
    if (!hasDeath) this.outlived = entries;
  }

  /** For a line that a launcher or a library prints as a program starts. Other ranks may still be starting, though. */
  noteStart(): void {
    if (this.hasFailed && (this.hasLauncherEnded || !this.entries.some(({ label }) => marksUncaught(label))))
      this.clear(true);
  }

  /** Marks all as `mayBeCaught`, so that only the job's silence or a later incident can show that it has died. */
  markAllMayBeCaught(): void {
    this.markMayBeCaught(() => true);
  }

  /** `hasRestarted` says that the job surely died of them, and was started again. */
  clear(hasRestarted = false): void {
    this.outlived = [];
    if (this.entries.length === 0) return;
    if (this.hasFailed) this.earlier.add(this.all, hasRestarted);
    this.entries = [];
    this.listed.clear();
    this.lastRootOf.clear();
    this.hasDeath = this.hasLauncherEnded = false;
    this.hasFailed = false;
  }

  private get mayAllBeCaught(): boolean {
    return this.entries.every(({ incident }) => incident.kind === 'hint' || incident.mayBeCaught);
  }

  private markMayBeCaught(applies: (incident: Incident) => boolean): void {
    for (const { incident } of this.entries.slice(0, MOST_MARKED)) if (applies(incident)) incident.mayBeCaught = true;
  }

  private push(entry: Entry): void {
    if (this.entries.length >= MOST_INCIDENTS) return;
    const { incident, label } = entry;
    this.entries.push(entry);
    this.listed.add(incident);
    if (incident.kind === 'hint') return;
    this.hasFailed = true;
    this.hasDeath ||= (incident.kind !== 'exception' && !incident.mayBeCaught) || marksUncaught(label);
  }

  private restoreOutlived(): void {
    if (this.outlived.some(({ incident }) => incident.kind !== 'hint')) this.earlier.takeBackLast();
    for (const entry of this.outlived) this.push(entry);
    this.outlived = [];
  }

  /**
   * Whether an error is a new attempt's: it follows the launcher's last words and other output, or its rank died
   * before.
   */
  private beginsAttempt({ label }: Entry): boolean {
    if (this.hasLauncherEnded && this.linesSince > 0) return true;
    return (
      this.lastRootOf.has(label) &&
      this.linesSince >= (marksUncaught(label) ? LINES_OF_A_START : LINES_BETWEEN_ATTEMPTS)
    );
  }

  /** Of two errors with other output between them, the process outlived the first, or was started again. */
  private replaceEarlierRoot(entry: Entry, isPlain: boolean): void {
    const earlier = this.lastRootOf.get(entry.label);
    this.lastRootOf.set(entry.label, entry);
    if (!earlier || this.linesSince === 0) return;
    const saysMore = isPlain && signatureOf(earlier.incident.text).cause !== 'exception';
    if (saysMore && !earlier.incident.mayBeCaught && this.linesSince < LINES_OF_A_START) return;
    this.entries = this.entries.filter((each) => each !== earlier);
  }
}
