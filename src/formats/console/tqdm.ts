// One drawing of a tqdm bar: `<description>: 42%|████  | 50/120 [00:02<00:04, 16.31it/s, <postfix>]`.
// A notebook leaves out the bar itself, and with no total it is `<description>: 50it [00:02, 16.31it/s, <postfix>]`.
import { clockSeconds } from '../framing/numbers.ts';

export interface Bar {
  description: string;
  postfix: string;
  count: number;
  /** 0 when the bar has none. */
  total: number;
  elapsedSec: number;
  /** A moving average; NaN before the first step. */
  stepSec: number;
  /** Drawn below another bar, as the Trainer's evaluation bar is. */
  isNested: boolean;
}

/** The rate, and then the postfix, which may hold brackets of its own. */
const RATE = /, {1,5}([\d.]{1,16}|\?) ?(s\/)?[^\],[]{1,40}(?:, ?((?:[^[\]]|\[[^[\]]{0,200}\]){0,2000}))?\]/.source;
const WITH_TOTAL = new RegExp(
  `%(?:\\|[^|]{0,1000}\\|)? {0,9}(\\d{1,15})/(\\d{1,15}) \\[([\\d:]{5,16})<[\\d:?]{1,16}${RATE}`,
  'y',
);
const WITHOUT_TOTAL = new RegExp(`(?<![\\w.])(\\d{1,15})()(?:it|batch|steps?) \\[([\\d:]{5,16})${RATE}`);

export function findBar(text: string): { bar: Bar; end: number } | undefined {
  const match = matchBar(text);
  if (!match) return undefined;
  const [whole, count, total, elapsed, rate, isInverse, postfix = ''] = match;
  const bar = {
    description: text
      .slice(0, match.index)
      .replace(total === '' ? /:? {0,3}$/ : /:? {0,3}\d{1,3}$/, '')
      .trim(),
    postfix,
    count: Number(count),
    total: Number(total),
    elapsedSec: clockSeconds(elapsed!),
    stepSec: isInverse ? Number(rate) : 1 / (Number(rate) || Number.NaN),
    isNested: false,
  };
  return { bar, end: match.index + whole.length };
}

function matchBar(text: string): RegExpExecArray | null {
  const at = text.indexOf('%|');
  if (at < 0 && !/ \[\d+:\d\d[<,:]/.test(text)) return null;
  WITH_TOTAL.lastIndex = at >= 0 ? at : Math.max(0, text.search(/% +\d+\//));
  return WITH_TOTAL.exec(text) ?? (at < 0 ? WITHOUT_TOTAL.exec(text) : null);
}

/** Before it prints a message, `tqdm.write` covers the bar with spaces. Afterwards it draws the bar again. */
export const isWipe = (text: string): boolean => text.length >= 20 && text[0] === ' ' && text.trim() === '';

/** tqdm draws at most ten times a second, so a fast bar's last drawing can be some steps behind. */
export const isDrawnEveryStep = ({ stepSec }: Bar): boolean => stepSec >= 0.25;
