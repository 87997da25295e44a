// Applies one dialect's rules to the lines of one file.
import type { Settings } from '../../../model/sink.ts';
import { findDate } from '../../framing/dates.ts';
import type { ConsoleLog, Field } from '../console-log.ts';
import type { Line } from '../line.ts';
import { OncePerStep } from '../once-per-step.ts';
import type { Action, Dialect, MarkRule, MetricsRule, RewriteRule } from './dialect.ts';

/** The metrics that were written from a line, or else the lines that the general reader gets in its place. */
export interface Reading {
  fields?: readonly Field[];
  lines?: readonly Line[];
}

export class DialectReader {
  private readonly rules: ((line: Line) => Reading | undefined)[];
  private readonly points: OncePerStep;
  private isInBlock = false;
  private isRecognised = false;
  private step?: number;

  constructor(
    private readonly dialect: Dialect,
    private readonly log: ConsoleLog,
  ) {
    this.points = new OncePerStep(log.sink);
    this.rules = dialect.rules.map((rule) => {
      if ('metrics' in rule) return (line) => this.readMetrics(rule, line);
      if ('mark' in rule) return (line) => this.readMark(rule, line);
      if ('rewrite' in rule) return (line) => rewrite(rule, line);
      const translate = rule.translator();
      return (line) => {
        const lines = translate(line);
        const { readAs } = rule;
        if (!lines || !readAs) return lines && { lines };
        return { fields: lines.flatMap((each) => this.readMetrics(readAs, each)?.fields ?? []) };
      };
    });
  }

  read(line: Line): Reading | undefined {
    if (!this.dialect.prefilter.test(line.text)) return undefined;
    for (const rule of this.rules) {
      const reading = rule(line);
      if (reading) return reading;
    }
    return undefined;
  }

  private readMetrics(rule: MetricsRule, { text, processLabel, wallSec: prefixSec }: Line): Reading | undefined {
    const match = rule.metrics.exec(text);
    const { step: printedStep, total } = match?.groups ?? {};
    const counted = printedStep ? Number(printedStep) : this.step;
    if (!match || counted === undefined) return undefined;
    const { evaluation, globalStepField } = rule;
    this.log.claim();
    this.isRecognised = true;
    if (evaluation === undefined) this.isInBlock = false;

    let fields = rule.fields(text.slice(match.index + match[0].length));
    const step = fields.find(([name]) => name === globalStepField)?.[1] ?? counted;
    if (globalStepField) fields = fields.filter(([name]) => name !== globalStepField);
    if (evaluation) fields = fields.map(([name, value]) => [evaluation + name, value]);
    let wallSec = Number.NaN;
    for (const clock of rule.clocks) wallSec ||= clock === 'prefix' ? prefixSec : findDate(text.slice(0, match.index));
    const isNew = Number.isSafeInteger(step) && this.points.append(fields, { step, wallSec, processLabel });
    if (!isNew || evaluation !== undefined) return { fields };

    const { progress } = this.log;
    const fromZero = globalStepField ? 1 : 0;
    this.step = step;
    // The printed total may be one epoch's. If the step has passed it, it is not the job's.
    if (total) progress.setTotal(step <= Number(total) ? Number(total) + fromZero : undefined);
    progress.setStep(step + fromZero);
    progress.advance();
    return { fields };
  }

  private readMark(rule: MarkRule, { text }: Line): Reading | undefined {
    if (rule.onlyIf && !(rule.onlyIf === 'in block' ? this.isInBlock : this.isRecognised)) return undefined;
    const match = rule.mark.exec(text);
    const settings = match && rule.settings?.(match);
    if (!match || (rule.settings && !settings)) return undefined;
    for (const action of rule.does ?? []) this.act(action);
    if (settings) this.writeSettings(settings);
    const sizes = match.groups?.mesh?.match(/\d+/g);
    if (sizes) this.log.sink.facts({ worldSize: sizes.reduce((product, size) => product * Number(size), 1) });
    return {};
  }

  private act(action: Action): void {
    if (action === 'claim') this.log.claim();
    else if (action === 'begin attempt') this.log.progress.beginAttempt();
    else if (action === 'forget steps') this.points.reset();
    else if (action === 'finish') this.log.progress.finish();
    else this.isInBlock = action === 'open block';
  }

  private writeSettings(settings: Settings): void {
    this.isRecognised = true;
    this.log.sink.settings(settings);
    for (const [name, value] of Object.entries(settings)) {
      if (typeof value !== 'number' || value <= 0) continue;
      if (name === this.dialect.totalSetting) this.log.progress.setTotal(value);
      if (name === this.dialect.worldSizeSetting) this.log.sink.facts({ worldSize: value });
    }
  }
}

function rewrite({ rewrite: pattern, to }: RewriteRule, line: Line): Reading | undefined {
  const text = line.text.replace(pattern, to);
  return text === line.text ? undefined : { lines: [{ ...line, text }] };
}
