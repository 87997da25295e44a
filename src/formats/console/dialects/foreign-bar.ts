// Reads a progress bar that is not tqdm's as if it were.
import { clockSeconds } from '../../framing/numbers.ts';
import { type Line, messageAfterBar } from '../line.ts';

/** A rate such as `0.06it/s` may be a tenth off. */
const ONE_DIGIT = /^[0.]*\d?$/;
const SCALES: Record<string, number> = { k: 1e3, M: 1e6, G: 1e9 };

/**
 * The pattern's groups are `count`, `total`, `elapsed`, `rate`, `inverse` (for seconds per step), `postfix`, and
 * `description`, which is otherwise what precedes the match. Returns the bar's line, and any message glued to it.
 */
export function readForeignBar(pattern: RegExp, line: Line): Line[] | undefined {
  const match = pattern.exec(line.text);
  if (!match) return undefined;
  const { description = line.text.slice(0, match.index), postfix = '', rate = '', ...groups } = match.groups!;
  const [count, total] = [scaled(groups.count!), scaled(groups.total!)];
  const elapsedSec = clockSeconds(groups.elapsed!);
  const printedSec = groups.inverse ? Number(rate) : 1 / Number(rate);
  const stepSec = count === 0 ? Number.NaN : ONE_DIGIT.test(rate) ? elapsedSec / count : printedSec;
  const bar = { description: description.trim(), postfix, count, total, elapsedSec, stepSec, isNested: false };
  const end = match.index + match[0].length;
  return [{ ...line, text: line.text.slice(0, end), bar }, ...messageAfterBar(line.text.slice(end))];
}

/** `12.5k` */
const scaled = (printed: string): number => Math.round(Number.parseFloat(printed) * (SCALES[printed.at(-1)!] ?? 1));
