// The Hugging Face Trainer: dicts of metrics on stdout, and tqdm bars on stderr that hold the step.
// It is not a dialect, because its steps are on other lines than its metrics.
import { parseNumber } from '../../framing/numbers.ts';
import type { ConsoleLog, Field } from '../console-log.ts';
import type { Line } from '../line.ts';
import { type Bar, isWipe } from '../tqdm.ts';
import { findLogDict, type LogDict } from './dict.ts';
import { DictSteps } from './dict-steps.ts';
import { TrainingBar } from './training-bar.ts';

/** Printed under "Running training" when the log level is info. */
const BANNER = / {2}((?:Num|Total|Instantaneous|Gradient) [\w .,&()]{1,80}) = ([\d,]{1,24})\s*$/;
const BANNER_SETTINGS: readonly [RegExp, string][] = [
  [/^Num Epochs$/, 'num_train_epochs'],
  [/^Instantaneous batch size per device$/, 'per_device_train_batch_size'],
  [/^Total train batch size/, 'total_train_batch_size'],
  [/^Gradient Accumulation steps$/, 'gradient_accumulation_steps'],
  [/^Total optimization steps$/, 'max_steps'],
];
const REMEMBERED_DICTS = 512;

/** Found in any text that holds a line which `isTrainerLine` accepts. */
export const TRAINER_PREFILTER = /\{'/;

export const isTrainerLine = ({ text }: Line): boolean => text.startsWith("{'") && findLogDict(text) !== undefined;

/** What has been printed since a bar was last drawn. */
const emptyGap = () => ({ isWiped: false, hasOtherText: false, hasDict: false, hasTrainingDict: false });

export class TrainerReader {
  private readonly steps: DictSteps;
  private readonly bar: TrainingBar;
  private hasClaimed = false;
  private gap = emptyGap();
  private readonly processByDict = new Map<string, string>();

  constructor(private readonly log: ConsoleLog) {
    this.steps = new DictSteps(log);
    this.bar = new TrainingBar(log, () => this.steps.restart());
  }

  /** Sees every line. Returns the metrics that it held. */
  read(line: Line): Field[] | undefined {
    const { text, bar } = line;
    const found = bar ? undefined : findLogDict(text);
    const dict = found && this.owns(found) ? found : undefined;
    if (bar) this.readBar(bar);
    else if (dict) this.readDict(dict, line);
    else if (isWipe(text)) this.noteWipe();
    else if (text.trim() !== '') this.readOtherText(text);
    return dict?.fields;
  }

  /** Whether a last line without a newline is whole. A bar's line gets its end only when the next drawing begins. */
  acceptsUnfinished({ text, bar }: Line): boolean {
    return bar ? this.bar.continues(bar) : findLogDict(text)?.end === text.length;
  }

  pause(isMidLine: boolean): void {
    this.steps.pause(isMidLine);
  }

  /** A dict that only looks like the Trainer's is left to the general reader, unless a Trainer's bar is beside it. */
  private owns({ kind, isTrainers }: LogDict): boolean {
    if (isTrainers || this.hasClaimed) return true;
    return !this.log.isLearnt && (kind !== 'training' || this.bar.current !== undefined || this.gap.isWiped);
  }

  /** Text from before the wipe was not printed by `tqdm.write`, so it is forgotten. */
  private noteWipe(): void {
    this.gap.isWiped = true;
    this.gap.hasOtherText = false;
  }

  private readBar(bar: Bar): void {
    if (bar.isNested || bar.total === 0) return;
    const { isWiped, hasOtherText, hasDict, hasTrainingDict } = this.gap;
    const isSlot = isWiped && (hasDict || !hasOtherText);
    // A bar that has only just begun is not the one that the dict was printed through.
    const evidence = hasTrainingDict && bar.count > 0 ? 'training dict' : isSlot ? 'wipe' : undefined;
    if (this.bar.draw(bar, evidence)) this.steps.draw(bar, isSlot);
    else if (this.bar.current && bar.description === '') return;
    this.gap = emptyGap();
  }

  private readDict(dict: LogDict, { processLabel, wallSec }: Line): void {
    const { gap } = this;
    if (dict.kind === 'training') {
      this.log.claim();
      this.hasClaimed = true;
    }
    const { current, candidate } = this.bar;
    const isCandidateLive = candidate && (gap.isWiped || candidate.count < candidate.total);
    const barBefore = current ?? (isCandidateLive ? candidate : undefined);
    if (!barBefore && this.isCopyFromOtherProcess(dict, processLabel)) return;
    gap.hasDict = true;
    gap.hasTrainingDict ||= dict.kind === 'training';
    this.steps.add(dict, barBefore, gap.isWiped, wallSec);
    if (dict.kind === 'closing') this.log.progress.finish();
    // With a bar, only the bar shows progress: stdout is buffered, so a dict can be printed after a crash.
    else if (dict.kind === 'training' && !current) this.log.progress.advance();
  }

  /** With bars turned off, the first process of every node prints each dict. */
  private isCopyFromOtherProcess({ epoch, fields }: LogDict, processLabel: string): boolean {
    const { processByDict } = this;
    const key = `${epoch} ${fields[0]}`;
    if ((processByDict.get(key) ?? processLabel) !== processLabel) return true;
    processByDict.set(key, processLabel);
    if (processByDict.size > REMEMBERED_DICTS) processByDict.delete(processByDict.keys().next().value!);
    return false;
  }

  private readOtherText(text: string): void {
    this.gap.hasOtherText = true;
    this.steps.interrupt();
    const [, label, printed] = (text.includes(' = ') && BANNER.exec(text)) || [];
    const name = label && BANNER_SETTINGS.find(([pattern]) => pattern.test(label))?.[1];
    const value = name ? parseNumber(printed!) : undefined;
    if (!name || value === undefined) return;
    this.log.sink.settings({ [name]: value });
    if (name !== 'max_steps') return;
    this.bar.announce(value);
    this.log.progress.beginAttempt();
    this.log.progress.setTotal(value);
  }
}
