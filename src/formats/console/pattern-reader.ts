// Turns the lines that match one of the user's patterns into points.

import type { LineUse } from '../../model/sink.ts';
import { findDate, fromUnixTime } from '../framing/dates.ts';
import { parseNumber } from '../framing/numbers.ts';
import type { ConsoleLog, Field } from './console-log.ts';
import { type Line, sampleOf } from './line.ts';
import { OncePerStep } from './once-per-step.ts';
import { groupNames, LONGEST_PATTERN_LINE_CHARS, matchLine } from './pattern.ts';

/** In order of preference. The others stay series. */
const AXES = ['step', 'iteration', 'iter', 'epoch'];
const CLOCKS = ['timestamp', 'time'];
const TOTAL = 'total_steps';
/** A clock may start again now and then, as with each epoch. */
const FEWEST_WRONG_MOVES = 2;
const WRONG_MOVES_SHARE = 0.35;
const NO_VALUE = /^(?:|-+|N\/?A|None|null)$/i;

export class PatternReader {
  private readonly axis?: string;
  private clock?: string;
  private readonly tags: string[];
  private readonly points: OncePerStep;
  private readonly reported = new Set<string>();
  private matches = 0;
  private lastLine?: string;
  /** How the clock has moved as the step rose. */
  private readonly clockMoves = { step: Infinity, sec: 0, all: 0, wrong: 0 };

  constructor(
    private readonly pattern: RegExp,
    private readonly log: ConsoleLog,
  ) {
    const names = groupNames(pattern);
    this.axis = AXES.find((name) => names.includes(name));
    this.clock = CLOCKS.find((name) => names.includes(name));
    this.tags = names.filter((name) => ![this.axis, this.clock, TOTAL].includes(name));
    this.points = new OncePerStep(log.sink);
  }

  /** Undefined until a line has matched. */
  get use(): LineUse | undefined {
    if (this.lastLine === undefined) return undefined;
    const step = this.axis ? `the group "${this.axis}"` : 'the number of the match';
    return { line: sampleOf(this.lastLine), role: 'pattern', pattern: this.pattern.source, step, tags: [...this.tags] };
  }

  /** `known` is what a dialect has read from this line already. */
  read(line: Line, offset: number, known: readonly Field[] = []): void {
    const { axis, clock, log } = this;
    if (line.text.length > LONGEST_PATTERN_LINE_CHARS) {
      log.note(`--pattern is not tried on lines longer than ${LONGEST_PATTERN_LINE_CHARS} characters`);
    }
    const groups = matchLine(this.pattern, line);
    if (!groups) return;
    this.lastLine = line.text;
    log.claim();
    const numberIn = (name: string): number | undefined => this.parse(name, groups[name], offset, parseValue);
    const step = axis ? this.parse(axis, groups[axis], offset, parseFinite) : ++this.matches;
    const totalSteps = this.parse(TOTAL, groups[TOTAL], offset, parseFinite);
    if (totalSteps !== undefined && totalSteps > 0) log.progress.setTotal(totalSteps);
    if (step === undefined) return;

    const fields = this.tags
      .filter((tag) => !known.some(([name]) => name === tag))
      .map((tag) => [tag, numberIn(tag)])
      .filter((field): field is Field => field[1] !== undefined);
    const clockSec = clock ? this.parse(clock, groups[clock], offset, parseClock) : undefined;
    const wallSec = clockSec !== undefined && this.isTime(clockSec, step, offset) ? clockSec : line.wallSec;
    // A bar is drawn many times at one step, while a script may print many lines in one epoch.
    const isNew = this.points.append(fields, { step, wallSec, processLabel: line.processLabel }, !line.bar);
    if (!isNew && this.tags.length > 0) return;
    if (axis && (axis !== 'epoch' || totalSteps !== undefined)) log.progress.setStep(step);
    if (!line.bar) log.progress.advance();
  }

  /** A clock rises with the step. A group that does not, such as a step's duration, is a metric from here on. */
  private isTime(sec: number, step: number, offset: number): boolean {
    const moves = this.clockMoves;
    if (step > moves.step && Number.isNaN(fromUnixTime(sec))) {
      moves.all++;
      // A clock in whole seconds may well stand still.
      if (sec < moves.sec || (sec === moves.sec && !Number.isInteger(sec))) moves.wrong++;
    }
    [moves.step, moves.sec] = [step, sec];
    if (moves.wrong < FEWEST_WRONG_MOVES || moves.wrong < WRONG_MOVES_SHARE * moves.all) return true;
    const name = this.clock!;
    const advice = "If it is one step's duration, name the group step_time";
    this.log.sink.problem(
      `--pattern: group ${name} holds no times, since it does not rise with the step. ${advice}`,
      offset,
    );
    this.clock = undefined;
    this.tags.push(name);
    return false;
  }

  private parse(name: string, text = '', offset: number, parser: typeof parseNumber): number | undefined {
    const value = parser(text.trim());
    if (value === undefined && !NO_VALUE.test(text.trim()) && !this.reported.has(name)) {
      this.reported.add(name);
      const expected = name === this.clock ? 'a date and time, or seconds' : 'a number';
      this.log.sink.problem(`--pattern: '${text.slice(0, 40)}' in group ${name} is not ${expected}`, offset);
    }
    return value;
  }
}

/** `\S+` also catches a percent sign, or the punctuation after a number. */
const parseValue = (text: string): number | undefined => parseNumber(text.replace(/%?[,;:.]?$/, ''));

function parseFinite(text: string): number | undefined {
  const value = parseValue(text);
  return Number.isFinite(value) ? value : undefined;
}

/** A date, a Unix time in any unit, or seconds since the start. */
function parseClock(text: string): number | undefined {
  const value = parseFinite(text) ?? findDate(text);
  if (Number.isNaN(value)) return undefined;
  return fromUnixTime(value) || value;
}
