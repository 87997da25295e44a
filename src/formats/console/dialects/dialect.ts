// A dialect describes one program's lines: a prefilter, rules that are tried in order, and samples that the tests run.
import type { Settings } from '../../../model/sink.ts';
import type { Field } from '../console-log.ts';
import type { Line } from '../line.ts';

export interface Dialect {
  /** The program, and the versions that print these lines. */
  name: string;
  /**
   * Matches every line that a rule needs. All prefilters are joined into one, so use no flags and mostly plain text.
   */
  prefilter: RegExp;
  rules: readonly Rule[];
  /** The settings that give the total steps and the number of ranks. */
  totalSetting?: string;
  worldSizeSetting?: string;
  samples: readonly Sample[];
}

export type Rule = MetricsRule | MarkRule | RewriteRule | TranslateRule;

/** A line whose metrics the dialect reads itself. After the first such line, the general reader stops. */
export interface MetricsRule {
  /** Its groups are `step` and `total`. Without a step, the line is at the last one. */
  metrics: RegExp;
  /** Reads what follows the match. */
  fields(text: string): Field[];
  /** Set for an evaluation's line, which does not move progress. It is put before each tag, and may be empty. */
  evaluation?: string;
  /** Where the wall time is looked for, in order. */
  clocks: readonly ('prefix' | 'text')[];
  /** The field that holds the step, where `step` and `total` count within one epoch. All three then count from 0. */
  globalStepField?: string;
}

export type Action = 'claim' | 'begin attempt' | 'forget steps' | 'open block' | 'close block' | 'finish';

/** A line that gives settings, or marks a start or an end. */
export interface MarkRule {
  /** A group `mesh` holds sizes whose product is the number of ranks. */
  mark: RegExp;
  /** `recognised`: an earlier line has shown that this program wrote the log. */
  onlyIf?: 'in block' | 'recognised';
  does?: readonly Action[];
  /** Undefined if the line is not this rule's after all. */
  settings?(match: RegExpExecArray): Settings | undefined;
  /** A file with this line is a console log, whatever its name. */
  identifiesFile?: boolean;
}

/** Puts a line into plain words for the general reader. */
export interface RewriteRule {
  rewrite: RegExp;
  /** As for `String.replace`. */
  to: string;
}

/** Returns the lines that the general reader gets in place of this one, or undefined to leave it. */
export type Translator = (line: Line) => Line[] | undefined;

/** For what a replacement cannot do: bars, columns and boxes. A translator serves one file. */
interface TranslateRule {
  translator(): Translator;
  /** Reads the new lines in place of the general reader. */
  readAs?: MetricsRule;
}

/** A small log, and what it must give. */
export interface Sample {
  lines: readonly string[];
  /** Every point of these tags, as step and value. */
  points: Record<string, [step: number, value: number][]>;
  step: number;
  totalSteps?: number;
  isFinished?: boolean;
}
