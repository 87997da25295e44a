// A console log's step, total and outcome, which all its readers share. Progress also shows that the job
// survived the incidents before it.
import type { Incident } from '../../model/incident.ts';
import type { Sink } from '../../model/sink.ts';
import { IncidentList } from './incidents/incident-list.ts';

export class Progress {
  readonly incidents = new IncidentList();
  step?: number;
  /** Since its last step, the job has printed words such as `Training complete`. */
  hasClosingWords = false;
  /** The log ends in a bar and a newline. */
  hasClosedBar = false;
  private totalSteps?: number;
  private isFinished = false;
  private hasAdvanced = false;
  private hadEarlierDeaths = false;

  constructor(private readonly sink: Sink) {}

  get hasFailed(): boolean {
    return this.incidents.hasFailed;
  }

  private get isAtLastStep(): boolean {
    return this.step !== undefined && this.totalSteps !== undefined && this.step >= this.totalSteps;
  }

  setTotal(totalSteps: number | undefined): void {
    if (totalSteps === this.totalSteps) return;
    this.totalSteps = totalSteps;
    this.sink.facts({ totalSteps });
  }

  /** Records the step, which alone says nothing of the outcome. */
  setStep(step: number | undefined): void {
    if (step === this.step) return;
    this.step = step;
    this.sink.facts({ step });
  }

  /** Training has moved on. The last step does not undo an end, since one rank can print it after another has finished. */
  advance(): void {
    this.incidents.noteProgress(2);
    this.hasClosingWords = false;
    // Nor does the first: in a file, Lightning's rich bar is drawn only once, after the end.
    this.isFinished &&= this.isAtLastStep || !this.hasAdvanced;
    this.hasAdvanced = true;
  }

  /** Weaker than `advance`: tqdm draws its bar once more as Python exits. */
  noteActivity(): void {
    this.incidents.noteProgress(1);
  }

  /** A new training begins in the same file. */
  beginAttempt(): void {
    this.setStep(undefined);
    this.isFinished = false;
    this.incidents.clear();
  }

  finish(): void {
    // A job that saves and leaves when the scheduler warns it prints its usual closing line.
    if (this.incidents.all.some(({ kind }) => kind === 'message') && !this.isAtLastStep) return;
    this.isFinished = true;
    this.incidents.clear();
  }

  /** Call when the file has been read for now. Incidents of a finished log came after its end. */
  publishOutcome(incidents: Incident[] | undefined): void {
    const state = this.isFinished ? 'finished' : incidents && 'failed';
    const { all: earlierDeaths } = this.incidents.earlier;
    if (earlierDeaths.length > 0 || this.hadEarlierDeaths) this.sink.facts({ earlierDeaths });
    this.hadEarlierDeaths = earlierDeaths.length > 0;
    this.sink.facts({ seemsToEnd: this.hasClosingWords || this.hasClosedBar || undefined });
    this.sink.facts({ outcome: state && { state, ...(incidents && { incidents }) } });
  }
}
