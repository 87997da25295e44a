// Round numbers along an axis, written with as many digits as it takes to tell them apart.

import { type ChartUnit, type ChartView, roundUpNicely } from '../model/chart.ts';
import { clamp } from '../model/clamp.ts';
import { formatBytes, formatCount, formatDuration, formatNumber } from './quantities.ts';

export interface Tick {
  value: number;
  label: string;
}

export function formatIn(unit: ChartUnit, value: number): string {
  if (unit === 'seconds') return formatDuration(value);
  if (unit === 'bytes') return formatBytes(value);
  return formatNumber(value) + (unit === 'number' ? '' : unit === 'W' ? ' W' : unit);
}

/** The divisor and the suffix of the labels, such as 1000 and `k`. */
function magnitudeOf(largest: number, unit: ChartUnit): [factor: number, suffix: string] {
  const pick = (base: number, suffixes: string[], lowest = 0): [number, string] => {
    const power = Math.max(
      lowest,
      Math.min(lowest + suffixes.length - 1, Math.floor(Math.log(largest) / Math.log(base) + 1e-9)),
    );
    return [base ** power, suffixes[power - lowest]!];
  };
  if (unit === 'seconds') return pick(1000, [' µs', ' ms', ' s'], -2);
  if (unit === 'bytes') return pick(1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB']);
  if (unit !== 'number') return [1, unit === 'W' ? ' W' : unit];
  const exponent = Math.max(-300, Math.floor(Math.log10(largest)));
  if (exponent < -2 || exponent >= 15) return [10 ** exponent, `e${exponent}`];
  return exponent < 4 ? [1, ''] : pick(1000, ['', 'k', 'M', 'G', 'T']);
}

function multiplesOf(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step - 1e-9);
  const count = Math.min(200, Math.floor(to / step + 1e-9) - first + 1);
  return Array.from({ length: count }, (_, at) => (first + at) * step);
}

/** At most about `count`, and two where that can be done. */
export function linearTicks(low: number, high: number, count: number, unit: ChartUnit): Tick[] {
  const [factor, suffix] = magnitudeOf(Math.max(Math.abs(low), Math.abs(high)), unit);
  const [from, to] = [low / factor, high / factor];
  const steps = [count, 3, 6].map((each) => roundUpNicely((to - from) / each));
  const step = steps.find((each) => multiplesOf(each, from, to).length > 1) ?? steps[0]!;
  const decimals = clamp(-Math.floor(Math.log10(step) + 1e-9), 0, 12);
  return multiplesOf(step, from, to).map((value) => ({
    value: value * factor,
    label: value === 0 && unit === 'number' ? '0' : value.toFixed(decimals) + suffix,
  }));
}

const TRAILING_ZEROS = /\.0+(?=\D|$)|(?<=\.\d*[1-9])0+(?=\D|$)/;

export function logTicks(low: number, high: number, count: number, unit: ChartUnit): Tick[] {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  if (to - from < 1) return linearTicks(low, high, count, unit);
  const factors = 3 * (to - from) <= count + 1 ? [1, 2, 5] : [1];
  const values = multiplesOf(Math.max(1, Math.ceil((to - from) / count)), Math.floor(from), to)
    .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
    .filter((value) => value >= low && value <= high);
  return (values.length > 1 ? values : [low, high]).map((value) => ({
    value,
    label: formatIn(unit, value).replace(TRAILING_ZEROS, ''),
  }));
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DAY = 86_400;

export function xTicks({ axis, fromX, toX }: Pick<ChartView, 'axis' | 'fromX' | 'toX'>, count: number): Tick[] {
  const least = (toX - fromX) / count;
  if (!(least > 0)) return [{ value: fromX, label: axis === 'time' ? elapsed(fromX) : formatCount(fromX) }];
  if (axis === 'time') {
    const step =
      least < 1
        ? roundUpNicely(least)
        : (CLOCK_STEPS.find((each) => each >= least) ?? DAY * roundUpNicely(Math.max(1, least / DAY)));
    return multiplesOf(step, fromX, toX).map((value) => ({ value, label: elapsed(value) }));
  }
  const step = Math.max(1, roundUpNicely(least));
  const [factor, suffix] = step >= 1e6 ? [1e6, 'M'] : step >= 1e4 ? [1e3, 'k'] : [1, ''];
  return multiplesOf(step, fromX, toX).map((value) => ({
    value,
    label: value === 0 ? '0' : formatCount(value / factor) + suffix,
  }));
}

/** Such as `1h30m` or `2.5s`. */
export function elapsed(sec: number): string {
  if (sec < 0) return `-${elapsed(-sec)}`;
  const ms = Math.round(sec * 1000);
  const parts = [
    Math.floor(ms / (1000 * DAY)),
    Math.floor(ms / 3.6e6) % 24,
    Math.floor(ms / 60_000) % 60,
    (ms % 60_000) / 1000,
  ];
  return parts.map((amount, at) => (amount > 0 ? amount + 'dhms'[at]! : '')).join('') || '0s';
}
