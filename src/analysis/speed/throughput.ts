// Rates now, from logged tags or from the work in a step. An average since the start is never used.
import type { JobOptions } from '../../model/job-options.ts';
import type { Rate, Throughput } from '../../model/verdict.ts';
import { type Metric, trainingMetric } from '../metrics/metric.ts';
import { mean, median } from '../numbers/robust.ts';
import type { AttemptSpeed } from './attempt-speed.ts';
import { bothScopes, times, type Work } from './work.ts';

const MOST_POINTS = 2000;
const POINTS_WITHOUT_SPEED = 9;
export const TERA = 1e12;

export function throughputOf(
  metrics: readonly Metric[],
  speed: AttemptSpeed | undefined,
  work: Work,
  options: JobOptions,
): Throughput {
  const stepsPerSec = speed && 1 / speed.stepTimeSec.mean;
  const logged = (role: Metric['role']): Rate | undefined => {
    const metric = trainingMetric(metrics, role);
    const value = metric && currentRate(metric, speed);
    return value === undefined
      ? undefined
      : bothScopes(metric?.isPerGpu ? { perGpu: value } : { job: value }, work.gpus);
  };
  const derived = ({ job, perGpu }: Rate): Rate => ({
    job: times(job, stepsPerSec),
    perGpu: times(perGpu, stepsPerSec),
  });
  // A flag wins over a tag, and either fills in what the other cannot give.
  const best = (tagged: Rate | undefined, worked: Rate, isFlagged: boolean): Rate => {
    const [first, second] = isFlagged ? [worked, tagged] : [tagged, worked];
    return { job: first?.job ?? second?.job, perGpu: first?.perGpu ?? second?.perGpu };
  };
  const samplesPerSec = best(logged('samples_per_sec'), derived(work.samples), options.batchSize !== undefined);
  const fromSamples = {
    job: times(samplesPerSec.job, options.sequenceLength),
    perGpu: times(samplesPerSec.perGpu, options.sequenceLength),
  };
  const worked = best(derived(work.tokens), fromSamples, false);
  const tokensPerSec = best(
    logged('tokens_per_sec'),
    worked,
    options.batchSize !== undefined && options.sequenceLength !== undefined,
  );

  const tflopsPerGpu =
    times(tokensPerSec.perGpu, times(options.flopsPerToken, 1 / TERA)) ??
    logged('tflops')?.perGpu ??
    bothScopes({ job: times(times(work.flops, stepsPerSec), 1 / TERA) }, work.gpus).perGpu;
  return { samplesPerSec, tokensPerSec, tflopsPerGpu, mfu: loggedMfu(metrics, speed) };
}

/** Over the same steps as the step time, so that warmup and pauses are left out of it too. */
function currentRate({ series: { points } }: Metric, speed: AttemptSpeed | undefined): number | undefined {
  const usable = (from: number): { step: number; value: number }[] =>
    Array.from({ length: points.length - from }, (_, at) => ({
      step: points.stepAt(from + at),
      value: points.valueAt(from + at),
    })).filter(({ value }) => value > 0 && value < Infinity);
  const steps = new Set(speed?.current.map(({ step }) => step));
  const recent = usable(Math.max(0, points.length - MOST_POINTS));
  const matching = recent.filter(({ step }) => steps.has(step));
  // The harmonic mean, since equal amounts of work took unequal times.
  if (matching.length > 0) return 1 / mean(matching.map(({ value }) => 1 / value));
  const since = recent.filter(({ step }) => step >= (speed?.current[0]?.step ?? Infinity));
  const fallback = since.length > 0 ? since : recent.slice(-POINTS_WITHOUT_SPEED);
  return fallback.length > 0 ? median(fallback.map(({ value }) => value)) : undefined;
}

function loggedMfu(metrics: readonly Metric[], speed: AttemptSpeed | undefined): number | undefined {
  const metric = trainingMetric(metrics, 'mfu');
  const value = metric && currentRate(metric, speed);
  if (!metric || value === undefined) return undefined;
  const isPercent = value > 1 || metric.traits.isConsole || /%|percent/i.test(metric.series.tag);
  return isPercent ? value / 100 : value;
}
