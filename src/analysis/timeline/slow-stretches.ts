// Where an attempt was slow for a while.

import { median, medianError, noiseOf, sum } from '../numbers/robust.ts';
import { onsetAbove } from '../speed/level-shifts.ts';
import { logsOf, medianSecOf, readSamples, type Sample, type StepTimes } from '../speed/samples.ts';
import { HEAD_SAMPLES, warmupLength } from '../speed/warmup.ts';

const LEAST_RATIO = 1.2;
const LEAST_SIGMAS = 5;
const STEPS_PER_LEVEL = 10;
const FEWEST_SAMPLES_PER_LEVEL = 3;
const MOST_LEVELS = 2000;
/** A level of a long attempt is the median of only this many of its step times. */
const MOST_SAMPLES_PER_LEVEL = 25;
const FEWEST_LEVELS = 2;
const FEWEST_LEVELS_BEFORE = 3;
const USUAL_LEVELS = 50;

interface SlowStretch {
  first: Sample;
  /** The first sample at the usual speed again. Missing if the attempt never got back to it. */
  after?: Sample;
  usualSec: number;
  slowSec: number;
  steps: number;
}

/** Of the points of `times` from `start` up to `end`, which are one attempt. */
export function slowStretchesIn(times: StepTimes, start: number, end: number): SlowStretch[] {
  const read = (from: number, to: number): Sample[] => readSamples(times, start, from, Math.min(to, end));
  const head = read(start, start + HEAD_SAMPLES);
  const logs = logsOf(head);
  const steady = head[warmupLength(logs)]?.index;
  if (steady === undefined) return [];
  const stepsPerSample = median(head.map(({ steps }) => steps));
  const size = Math.ceil(
    Math.max(FEWEST_SAMPLES_PER_LEVEL, STEPS_PER_LEVEL / stepsPerSample, (end - steady) / MOST_LEVELS),
  );
  const sampled = Math.min(size, MOST_SAMPLES_PER_LEVEL);
  const indexOf = (level: number): number => steady + level * size;
  const levels = Array.from({ length: Math.floor((end - steady) / size) }, (_, at) =>
    medianSecOf(read(indexOf(at), indexOf(at) + sampled)),
  );

  const ratio = Math.max(LEAST_RATIO, Math.exp(LEAST_SIGMAS * medianError(noiseOf(logs), sampled)));

  const stretches: SlowStretch[] = [];
  const usual: number[] = [];
  for (let at = 0; at < levels.length; at++) {
    const usualSec = usual.length >= FEWEST_LEVELS_BEFORE ? median(usual.slice(-USUAL_LEVELS)) : Infinity;
    const areAll = (from: number, test: (sec: number) => boolean): boolean =>
      from + FEWEST_LEVELS <= levels.length && levels.slice(from, from + FEWEST_LEVELS).every(test);
    if (!areAll(at, (sec) => sec >= ratio * usualSec)) {
      if (Number.isFinite(levels[at])) usual.push(levels[at]!);
      continue;
    }
    let back = at + FEWEST_LEVELS;
    while (back < levels.length && !areAll(back, (sec) => sec < Math.sqrt(ratio) * usualSec)) back++;
    const slowSec = median(levels.slice(at, back).filter(Number.isFinite));
    const middleSec = Math.sqrt(usualSec * slowSec);
    // The sample around a level's start from which step times are on the slow side (1) or the fast side (-1).
    const edge = (level: number, side: 1 | -1): Sample => {
      const around = read(indexOf(level - 1), indexOf(level + 1));
      const sided = around.map(({ sec }) => side * sec);
      return around[onsetAbove(sided, side * middleSec)] ?? around.at(-1)!;
    };
    const [first, after] = [edge(at, 1), back < levels.length ? edge(back, -1) : undefined];
    const steps = after ? after.step - first.step : sum(read(end - 1, end).map(({ step }) => step - first.step + 1));
    if (slowSec >= ratio * usualSec) stretches.push({ first, after, usualSec, slowSec, steps });
    at = back - 1;
  }
  return stretches;
}
