// The steps of any job, from the roles of its metrics. A step keeps whichever fields it has.
import { MEMORY_WORDS } from '../../conventions/cloudai.ts';
import { spellOut } from '../../conventions/words.ts';
import type { Points } from '../../store/points.ts';
import { unitBytesOf } from '../health/memory.ts';
import type { JobOutline } from '../job-facts.ts';
import { type Metric, trainingMetric } from '../metrics/metric.ts';
import { joinColumns, type Step } from './steps.ts';

type Column = Map<number, number>;

export function roleSteps({ metrics, stepTimes }: JobOutline, worldSize: number | undefined): Step[] {
  const loss = trainingMetric(metrics, 'loss');
  // Another log of the job may count epochs or log calls, so the loss's own log is asked first.
  const isBesideLoss = (metric: Metric): number => Number(metric.series.source === loss?.series.source);
  const usable = metrics
    .filter(({ isEvaluation, isSecondary, series }) => !isEvaluation && !isSecondary && series.points.length > 0)
    .sort((a, b) => isBesideLoss(b) - isBesideLoss(a));
  const losses = loss && byStep(loss.series.points, 1);
  return joinColumns({
    step_time_sec: stepTimes && byStep(stepTimes.points, stepTimes.unitSec, [...(losses?.keys() ?? [])]),
    loss: losses,
    memory_reserved_bytes: memory(usable, MEMORY_WORDS.memory_reserved_bytes),
    memory_allocated_bytes: memory(usable, MEMORY_WORDS.memory_allocated_bytes),
    tflops_per_gpu: tflopsPerGpu(usable, worldSize),
  });
}

/** Spans seldom carry a step. They take `knownSteps` if there are as many of those, and else count from 1. */
function byStep(points: Points, scale: number, knownSteps: number[] = []): Column {
  const column: Column = new Map();
  for (let at = 0; at < points.length; at++) {
    const step = points.stepAt(at);
    const counted = knownSteps.length === points.length ? knownSteps[at]! : at + 1;
    column.set(Number.isNaN(step) ? counted : step, points.valueAt(at) * scale);
  }
  return column;
}

/** A peak stands in only where the current figure is not logged. */
function memory(metrics: Metric[], kind: RegExp): Column | undefined {
  const says = (words: RegExp, { series }: Metric): boolean => words.test(spellOut(series.tag));
  const fitting = metrics.filter(
    (metric) =>
      metric.role === 'memory' &&
      says(kind, metric) &&
      !says(MEMORY_WORDS.notOfTheGpu, metric) &&
      unitBytesOf(metric) !== undefined,
  );
  const best = fitting.find((metric) => !says(MEMORY_WORDS.peak, metric)) ?? fitting[0];
  return best && byStep(best.series.points, unitBytesOf(best)!);
}

function tflopsPerGpu(metrics: Metric[], worldSize: number | undefined): Column | undefined {
  const rates = metrics.filter(({ role }) => role === 'tflops');
  const perGpu = rates.find(({ isPerGpu }) => isPerGpu);
  if (perGpu) return byStep(perGpu.series.points, 1);
  return rates[0] && worldSize ? byStep(rates[0].series.points, 1 / worldSize) : undefined;
}
