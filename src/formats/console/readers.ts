// Passes each line of a console log to the readers, in this order:
//   1. The Hugging Face Trainer's reader, the dialects and the user's patterns all see it.
//   2. Unless the Trainer's reader or a dialect read metrics from it, the general reader sees it, reworded if a dialect
//      did that. The general reader is dropped once any reader in 1 has claimed the log.
//   3. If that gave no metrics either, the reader of incidents sees it.
import type { Sink } from '../../model/sink.ts';
import { BAR_STEP_TIME_TAG } from './bar-speed.ts';
import type { ConsoleLog } from './console-log.ts';
import { openDialects } from './dialects/table.ts';
import { TrainerReader } from './hf-trainer/reader.ts';
import { IncidentReader } from './incidents/reader.ts';
import { GeneralReader } from './learning/reader.ts';
import type { Line } from './line.ts';
import { PatternReader } from './pattern-reader.ts';
import { Progress } from './progress.ts';

export class ConsoleReaders implements ConsoleLog {
  readonly progress: Progress;
  readonly notes = new Set<string>();
  private readonly trainer: TrainerReader;
  private readonly readDialect: ReturnType<typeof openDialects>;
  private readonly patterns: PatternReader[];
  private readonly incidents: IncidentReader;
  private general?: GeneralReader;
  private endsInBar = false;

  constructor(
    readonly sink: Sink,
    patterns: readonly RegExp[],
    lineNumberAt: (offset: number) => number = () => 0,
  ) {
    this.progress = new Progress(sink);
    this.trainer = new TrainerReader(this);
    this.readDialect = openDialects(this);
    this.patterns = patterns.map((pattern) => new PatternReader(pattern, this));
    this.incidents = new IncidentReader(this.progress, lineNumberAt);
    this.general = new GeneralReader(this, () => this.dropBarProgress());
  }

  get isLearnt(): boolean {
    return this.general?.hasTrainingLine ?? false;
  }

  note(message: string): void {
    this.notes.add(message);
  }

  claim(): void {
    if (this.isLearnt) this.dropBarProgress();
    this.general?.withdraw();
    this.general = undefined;
  }

  read(line: Line, offset: number): void {
    this.endsInBar = line.bar !== undefined;
    const trainerFields = this.trainer.read(line);
    const reading = this.readDialect(line);
    const known = reading?.fields ?? trainerFields;
    for (const reader of this.patterns) reader.read(line, offset, known);
    if (known) return;
    const lines = (this.general && reading?.lines) ?? [line];
    for (const each of lines) if (!this.general?.read(each)) this.incidents.read(each, offset);
  }

  /** Whether this last line, which has no newline, is whole and can be read now. */
  acceptsUnfinished(line: Line): boolean {
    return this.trainer.acceptsUnfinished(line) || this.general?.acceptsUnfinished(line) === true;
  }

  /** The file ends here for now. */
  pause(isMidLine: boolean, unfinished?: Line, endsInNewline = false): void {
    // tqdm ends its line when the loop is left, which a killed job never does.
    this.progress.hasClosedBar = this.endsInBar && endsInNewline;
    this.trainer.pause(isMidLine);
    this.progress.publishOutcome(this.incidents.allWith(unfinished));
    const uses = [...this.patterns.flatMap(({ use }) => use ?? []), ...(this.general?.uses ?? [])];
    this.sink.facts({ lineUses: uses.length > 0 ? uses : undefined });
  }

  /** Call when another reader takes over: its steps may count something else than the progress bars did. */
  private dropBarProgress(): void {
    this.sink.withdrawSeries(BAR_STEP_TIME_TAG);
    this.progress.setStep(undefined);
    this.progress.setTotal(undefined);
  }
}
