// How long the training is, from the settings that a job prints as it starts: `max_iters = 5000`, `Namespace(epochs=90)`.
import type { Bar } from '../tqdm.ts';

const PREFILTER = /epoch|step|iter|update/i;
const SETTING =
  /(?<!\w|(?:scheduler|warmup|env|eval|test)\w{0,9}\.)((?:[a-z]+[_ -]){0,3}?(?:n?epochs?|steps?|n?iters?|iterations?|updates?)(?:_num)?)['"]?(?:\s*[:=]\s*|\s*\.{3,}\s*|[ \t]{3,})['"]?(\d[\d,]{0,14}(?:\.0)?)(?![\d./e])/gi;
/** `max: 24 epochs`, `training for 90 epochs` */
const SENTENCE = /(?:\bmax:|\btrain(?:ing)? for|\btotal of) (\d{1,9}) (epochs|steps|iters|iterations)\b/i;
const STEPS =
  /^(?:(?:max|total|num|n)_(?:train_|training_|optimization_)?(?:steps|iters?|iterations|updates)|max_(?:step|iteration|update)|train_(?:steps|iters))$/;
const EPOCHS =
  /^(?:(?:(?:max|total|num|n|nb|train|training|scheduled|number_of|num_train|total_train)_)?n?epochs|(?:max|total|num|n|end)_epoch|epochs?_num)$/;
/** Too vague to give a total: `iters` may be a step, and `num_steps` a rollout's length. */
const VAGUE = /^(?:steps|n?iters?|iterations|num_steps|n_steps|n_iter|num_iter)$/;

export class Totals {
  steps?: number;
  epochs?: number;
  /** A bar counts the epochs, so any other bar counts the batches of one. */
  hasEpochBar = false;
  private vagueSteps?: number;

  readBar({ description, total }: Bar): void {
    if (total === 0 || !/^epochs?$/i.test(description)) return;
    this.epochs = total;
    this.hasEpochBar = true;
  }

  /** Whether some setting gives this number of steps. */
  mentions(steps: number): boolean {
    return steps === this.steps || steps === this.vagueSteps;
  }

  /** Returns whether the line gave a total. */
  read(text: string): boolean {
    if (!PREFILTER.test(text)) return false;
    const { steps, epochs } = this;
    for (const [, name, printed] of text.matchAll(SETTING)) this.take(name!, printed!);
    const [, printed, unit] = SENTENCE.exec(text) ?? [];
    if (printed) this.take(`max_${unit}`, printed);
    return steps !== this.steps || epochs !== this.epochs;
  }

  private take(printedName: string, printed: string): void {
    const name = printedName.toLowerCase().replace(/[ -]/g, '_');
    const value = Number(printed.replaceAll(',', ''));
    // Frameworks write 0 for "not set".
    if (!(value > 0)) return;
    if (VAGUE.test(name)) this.vagueSteps = value;
    else if (STEPS.test(name)) this.steps = value;
    else if (EPOCHS.test(name)) this.epochs = value;
  }
}
