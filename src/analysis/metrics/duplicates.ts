// Finds the metrics that a job logs through two loggers, so that each is shown once.

import { namesEvaluation, spellOut } from '../../conventions/words.ts';
import type { Points } from '../../store/points.ts';
import { type Metric, preferenceOf, valueAtStep } from './metric.ts';

/** A console prints four digits. */
const SAME_VALUE = 1e-3;
/** A console's loss is a mean over its interval, where an event file has that step's own. */
const SIMILAR_VALUE = 0.1;

const COMPARED_POINTS = 3;

export function withoutDuplicates<Listed extends Metric>(metrics: Listed[]): Listed[] {
  if (metrics.every(({ format }) => format === metrics[0]!.format)) return metrics;
  const kept = new Map<string, Listed[]>();
  const duplicates = new Set<Listed>();
  for (const metric of metrics.toSorted((a, b) => preferenceOf(a) - preferenceOf(b))) {
    if (metric.isSecondary) continue;
    // Keras and Catalyst add "epoch" to a name in their event files, and not in their tables.
    const key = `${metric.isEvaluation} ${bareName(metric).replace(/^epoch | epoch$/, '')}`;
    const namesakes = kept.get(key) ?? [];
    if (namesakes.some((other) => isSameMetric(other, metric))) duplicates.add(metric);
    else namesakes.push(metric);
    kept.set(key, namesakes);
  }
  return metrics.filter((metric) => !duplicates.has(metric));
}

/** Whether a second logger holds the same numbers under another name, perhaps as percentages. Such a metric stays listed. */
export function repeats(metric: Metric, earlier: Metric): boolean {
  if (metric.format === earlier.format || metric.role !== earlier.role || metric.role === 'other') return false;
  const [{ points }, { points: others }] = [metric.series, earlier.series];
  if (metric.isEvaluation !== earlier.isEvaluation || Math.min(points.length, others.length) < COMPARED_POINTS)
    return false;
  const first = [...points.values(0, COMPARED_POINTS)];
  // Loggers differ in whether steps count from 0 or 1, and a console's may be only estimates.
  const counterparts = [
    [...others.values(0, COMPARED_POINTS)],
    ...[0, 1, -1].map((shift) => first.map((_, at) => valueAtStep(others, points.stepAt(at) + shift))),
  ];
  const isAlike = (values: number[], scale: number): boolean =>
    first.every((value, at) => Math.abs(scale * values[at]! - value) < SAME_VALUE * Math.abs(value));
  return counterparts.some((values) => [1, 100, 0.01].some((scale) => isAlike(values, scale)));
}

function bareName({ series }: Metric): string {
  const words = spellOut(series.tag).split(' ');
  return words.filter((word) => !/^train(ing)?$/.test(word) && !namesEvaluation(word)).join(' ');
}

function isSameMetric(a: Metric, b: Metric): boolean {
  const [first, second] = [a.series.points, b.series.points];
  if (a.format === b.format || first.length === 0 || second.length === 0) return false;
  // W&B counts log calls where others count steps, so the first values are compared whatever their steps.
  if (isClose(first.valueAt(0), second.valueAt(0), SAME_VALUE)) return true;
  return bareName(a) === bareName(b) && !contradicts(first, second) && !contradicts(second, first);
}

/** Whether `other` has a clearly different value at the step where `points` begin. */
function contradicts(points: Points, other: Points): boolean {
  const at = other.indexOfStep(points.stepAt(0));
  const sharesStep = at < other.length && other.stepAt(at) === points.stepAt(0);
  return sharesStep && !isClose(points.valueAt(0), other.valueAt(at), SIMILAR_VALUE);
}

function isClose(a: number, b: number, tolerance: number): boolean {
  return Object.is(a, b) || Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
}
