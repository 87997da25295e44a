// Step times from tags such as `time`, `dt` and `elapsed`, whose names do not say what they cover.

import { timeNameOf } from '../../conventions/times.ts';
import { intervalOf, type Metric } from '../metrics/metric.ts';
import type { StepTimes } from './samples.ts';
import { medianSecOf, readSamples, secondsIn, stepsIn } from './samples.ts';
import { isGrowingTotal, type LoggedTime, levelOf, type Reference, type TimeContext } from './time-meaning.ts';

const MOST_TAGS = 8;
const REFERENCE_SAMPLES = 200;
/** A sample this many times the usual one holds a pause. */
const PAUSE_RATIO = 3;
const LEAST_SHARE_OF_CLOCK = 0.9;
/** An epoch's time may include its validation. */
const LEAST_SHARE_OF_EPOCH = 0.5;

type Candidate = LoggedTime & { metric: Metric };

export class VagueTimes {
  /** Those logged most often come first. */
  private readonly times: Candidate[];
  private readonly context: TimeContext;

  constructor(
    metrics: readonly Metric[],
    private readonly axis: Metric,
    countsEpochs: boolean,
  ) {
    // Another source may count other steps.
    const beside = metrics.filter(({ files, isEvaluation }) => files === axis.files && !isEvaluation);
    this.times = beside
      .filter(({ role }) => role === 'other' || role === 'bookkeeping')
      .flatMap((metric) => {
        const name = timeNameOf(metric.series.tag);
        return name ? { ...name, metric, series: metric.series } : [];
      })
      .slice(0, MOST_TAGS)
      .sort((a, b) => b.series.points.length - a.series.points.length);
    const isBesideBatchFigures = beside.some(({ role }) => role === 'data_time' || role === 'mfu');
    this.context = { countsEpochs, isBesideBatchFigures };
  }

  /** A clock that the job logs as a value. */
  total(): LoggedTime | undefined {
    return this.times.find(isGrowingTotal);
  }

  /**
   * Step times from a tag that holds the time of each step or logging interval. If there is a `clock`, the two must
   * agree.
   */
  level(clock: StepTimes | undefined): StepTimes | undefined {
    const reference = clock ? referenceOf(clock) : this.epochReference();
    const longestInterval = 2 * (intervalOf(this.axis.series.points) ?? 1);
    const frequent = this.times.filter(
      ({ hint, series }) => hint !== 'step average' && (intervalOf(series.points) ?? Infinity) <= longestInterval,
    );
    return firstLevel(frequent, { ...this.context, reference });
  }

  /** An epoch's time or an average since the start, which are slow to show a change. */
  average(): StepTimes | undefined {
    const averages = this.times.filter(({ hint }) => hint === 'epoch' || hint === 'step average');
    const times = firstLevel(averages, this.context);
    return times && { ...times, isSmoothed: true };
  }

  private epochReference(): Reference | undefined {
    const epochs = this.times.filter(({ hint }) => hint === 'epoch');
    const times = firstLevel(epochs, this.context);
    const reference = times && referenceOf(times);
    return reference && { ...reference, leastShare: LEAST_SHARE_OF_EPOCH };
  }
}

function firstLevel(times: Candidate[], context: TimeContext): StepTimes | undefined {
  for (const time of times) {
    const level = isGrowingTotal(time) ? undefined : levelOf(time, context);
    if (!level) continue;
    const { metric, series } = time;
    return {
      origin: 'logged',
      points: series.points,
      unitSec: level.unitSec / level.steps,
      attemptStarts: series.restarts.map(({ index }) => index),
      metric,
      metricUnitSec: level.unitSec,
    };
  }
  return undefined;
}

function referenceOf(clock: StepTimes): Reference | undefined {
  const { length } = clock.points;
  const start = clock.attemptStarts.at(-1) ?? 0;
  const samples = readSamples(clock, start, Math.max(start, length - REFERENCE_SAMPLES), length);
  const usualSec = medianSecOf(samples);
  const clean = samples.filter(({ sec }) => sec < PAUSE_RATIO * usualSec);
  if (clean.length === 0) return undefined;
  return { stepSec: secondsIn(clean) / stepsIn(clean), leastShare: LEAST_SHARE_OF_CLOCK };
}
