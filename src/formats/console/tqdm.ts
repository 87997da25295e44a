// One drawing of a tqdm bar: `<description>: 42%|████  | 50/120 [00:02<00:04, 16.31it/s, <postfix>]`.

export interface Bar {
  description: string;
  count: number;
  total: number;
  elapsedSec: number;
  /** A moving average; NaN before the first step. */
  stepSec: number;
  /** Drawn below another bar, as the Trainer's evaluation bar is. */
  isNested: boolean;
}

const BAR =
  /%\|[^|]{0,1000}\| {0,9}(\d{1,15})\/(\d{1,15}) \[([\d:]{5,16})<[\d:?]{1,16}, {1,5}([\d.]{1,16}|\?) ?(s\/)?[^\]]{1,2000}\]/y;

export function findBar(text: string): { bar: Bar; end: number } | undefined {
  const at = text.indexOf('%|');
  if (at < 0) return undefined;
  BAR.lastIndex = at;
  const match = BAR.exec(text);
  if (!match) return undefined;
  const [whole, count, total, elapsed, rate, isInverse] = match;
  const bar = {
    description: text
      .slice(0, at)
      .replace(/:? {0,3}\d{1,3}$/, '')
      .trim(),
    count: Number(count),
    total: Number(total),
    elapsedSec: elapsed!.split(':').reduce((sec, part) => sec * 60 + Number(part), 0),
    stepSec: isInverse ? Number(rate) : 1 / (Number(rate) || Number.NaN),
    isNested: false,
  };
  return { bar, end: at + whole.length };
}

/** Before it prints a message, `tqdm.write` covers the bar with spaces. Afterwards it draws the bar again. */
export const isWipe = (text: string): boolean => text.length >= 20 && text[0] === ' ' && text.trim() === '';

/** tqdm draws at most ten times a second, so a fast bar's last drawing can be some steps behind. */
export const isDrawnEveryStep = ({ stepSec }: Bar): boolean => stepSec >= 0.25;
