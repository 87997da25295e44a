// Turns a printed line into a record of counters and values. A line of a known shape costs one split and one look-up.

import type { Line } from '../line.ts';
import { Columns } from './columns.ts';
import { LineClock } from './line-clock.ts';
import { splitAtNumbers, valueOfNumber } from './numbers.ts';
import { BAR_COUNTER, type Count, type LineRecord } from './record.ts';
import { type CounterSlot, type MetricSlot, type Shape, shapeOf } from './shape.ts';
import { COUNTER_PRIORITY } from './words.ts';

/** These stand for the numbers in a shape's key. No line holds either. */
const [WHOLE_MARK, DECIMAL_MARK] = ['\n', '\r'];
const MOST_SHAPES = 2048;
/** After this many new shapes with no training line, one is worked out only if it recurs or may hold a loss. */
const MOST_SHAPES_WITHOUT_TRAINING = 4096;
const LOSS_PREFILTER = /(?:loss|cost|nll)\S{0,20}[\s:=]{0,9}(?:-?\d+\.\d|nan)/i;
const LONGEST_LINE_CHARS = 8000;
/** Every line of use matches this, so all others are rejected cheaply. */
const PREFILTER =
  /loss|train|val|epoc|step|iter|batch|\b(?:ep|itr?|e|ce|lr|dt)(?![a-z])|\d\/ ?\d|cost|nll|entropy|time|elapsed|took|acc|prec|ppl|mse|reward|episode|round|update|[损轮步]|época|époque|эпоха/i;
/** What loggers put before a message: a thread's id and `train.py:224]`, or `yolox.core.trainer:after_iter:246`. */
const LOGGER_PART =
  /(?:(?<=\| {1,9})\d+ )?[\w./-]{1,80}\.(?:py|cc|cpp)\W{1,3}(?:line:? ?)?\d+(?::\w+)?|\b[\w.]{1,60}:[\w<>]{1,40}:\d+ -|\(\w{1,60}:\d+\) (?=INFO)/g;
const HAS_LOGGER_PART = /\.(?:py|cc|cpp)\W|:\d+(?: -|\) INFO)/;
/** The end of a bar that a message was printed over. */
const BAR_REMAINS = /\d{1,15}\/\d{1,15} \[[\d:]{5,16}<[^,\]]{1,16},[^,\]]{1,24}\]/;
/** A name glued behind its counter: `3epoch:train:91-100batch:`. Of a range, the end counts. */
const GLUED_COUNTER = /(?<![\w./-])(?:\d{1,9}-)?(\d{1,9}(?:\/\d{1,9})?)(epoch|batch)(?=[: ])/g;
const HAS_GLUED_COUNTER = /\d(?:epoch|batch)[: ]/;
/** In `120: 0.61, 0.64 avg loss` the step looks like the label that srun gives a rank. */
const BARE_VALUE_FIRST = /^ *\d+: (?:\d+\.\d+|-?nan), /;
const LEVEL = /\b(?:INFO|DEBUG|WARNING|NOTICE)\b:?(?:(?:root|tensorflow|absl|__main__):)?/g;

export class LineParser {
  private readonly clock = new LineClock();
  private readonly shapes = new Map<string, Shape>();
  private readonly columns = new Columns();
  private readonly seenOnce = new Set<string>();
  private shapesSinceTraining = 0;

  noteTrainingLine(): void {
    this.shapesSinceTraining = 0;
  }

  parse(line: Line): LineRecord | undefined {
    if (line.text.length > LONGEST_LINE_CHARS) return undefined;
    const { text, bar, processLabel, wallSec } = withStepPrefix(line);
    let message = bar ? `${bar.description} | ${bar.postfix}` : this.columns.withNames(text);
    if (!bar && !PREFILTER.test(message)) return undefined;
    message = this.clock.take(message);
    if (message.includes('<')) message = message.replace(BAR_REMAINS, '|');
    if (HAS_GLUED_COUNTER.test(message)) message = message.replace(GLUED_COUNTER, '| $2 $1 ');
    if (HAS_LOGGER_PART.test(message)) message = message.replace(LOGGER_PART, '|');
    const parts = splitAtNumbers(message);
    if (parts.length === 1 && !bar) return undefined;

    const shape = this.shapeOf(parts, message);
    if (!shape) return undefined;
    const epoch = shape.epoch && countOf(shape.epoch, parts);
    const counts: Count[] = [];
    for (const slot of shape.counters) {
      const count = countOf(slot, parts);
      if (count) counts.push(shape.epoch && slot.at < shape.epoch.at ? { ...count, precedesEpoch: true } : count);
    }
    if (bar)
      counts.push({
        name: BAR_COUNTER,
        value: bar.count,
        total: bar.total || undefined,
        priority: bar.total > 0 ? COUNTER_PRIORITY.bar : COUNTER_PRIORITY.other,
      });
    return {
      shape,
      values: shape.metrics.map((slot) => metricValue(slot, parts, shape.isEvaluation)),
      epoch,
      counts,
      bar,
      wallSec: Number.isNaN(this.clock.wallSec) ? wallSec : this.clock.wallSec,
      processLabel: shape.rankAt === undefined ? processLabel : `${processLabel}[${parts[2 * shape.rankAt + 1]}]`,
      text,
      trainingStep: undefined,
    };
  }

  private shapeOf(parts: readonly string[], message: string): Shape | undefined {
    let key = parts[0]!;
    for (let at = 1; at < parts.length; at += 2)
      key += (parts[at]!.includes('.') ? DECIMAL_MARK : WHOLE_MARK) + parts[at + 1];
    let shape = this.shapes.get(key);
    if (!shape && this.isWorthShaping(key, message)) {
      if (this.shapes.size >= MOST_SHAPES) this.shapes.clear();
      shape = shapeOf(
        parts.filter((_, at) => at % 2 === 0).map((text) => text.replace(LEVEL, '|')),
        (at) => parts[2 * at + 1]!.includes('.'),
      );
      this.shapes.set(key, shape);
    }
    return shape;
  }

  /** Working out a shape is slow, and in a log whose lines never repeat it would be done for every line. */
  private isWorthShaping(key: string, message: string): boolean {
    if (
      ++this.shapesSinceTraining <= MOST_SHAPES_WITHOUT_TRAINING ||
      this.seenOnce.has(key) ||
      LOSS_PREFILTER.test(message)
    )
      return true;
    if (this.seenOnce.size >= MOST_SHAPES) this.seenOnce.clear();
    this.seenOnce.add(key);
    return false;
  }
}

function withStepPrefix(line: Line): Line {
  const whole = line.prefix + line.text;
  return line.prefix !== '' && BARE_VALUE_FIRST.test(whole) ? { ...line, text: whole, processLabel: '' } : line;
}

const numberAt = (parts: readonly string[], at: number): number => valueOfNumber(parts[2 * at + 1]!);

/** Undefined for a number that counts nothing, such as a time or -1. */
function countOf({ name, at, totalAt, priority, scale }: CounterSlot, parts: readonly string[]): Count | undefined {
  const printed = parts[2 * at + 1]!;
  const value = scale === 1 ? numberAt(parts, at) : Math.round(numberAt(parts, at) * scale);
  if (printed.includes(':') || !Number.isSafeInteger(value) || value < 0) return undefined;
  const total = totalAt === undefined ? undefined : numberAt(parts, totalAt) * scale;
  return { name, value, total: Number.isSafeInteger(total) && total! > 0 ? total : undefined, priority };
}

/** Of an evaluation, the average so far says more than the last batch's value. */
function metricValue(
  { parts: own, averageAt, unit }: MetricSlot,
  parts: readonly string[],
  wantsAverage: boolean,
): number {
  if (wantsAverage && averageAt !== undefined && unit === undefined) return numberAt(parts, averageAt);
  let value = 0;
  for (const [at, scale] of own)
    value += scale < 1 ? numberAt(parts, at) / Math.round(1 / scale) : numberAt(parts, at) * scale;
  return unit === 'step rate' ? 1 / value : value;
}
