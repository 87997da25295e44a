// What there is to draw for a metric, a span or a GPU.
import type { JobOutline } from '../../analysis/job-facts.ts';
import { countsEpochs } from '../../analysis/metrics/metric.ts';
import { trainEvalPairOf } from '../../analysis/metrics/train-eval-pair.ts';
import type { ChartUnit, Mark } from '../../model/chart.ts';
import type { GpuMeasure } from '../../model/hardware.ts';
import { type Verdict, WITHOUT_ONSET } from '../../model/verdict.ts';
import { Columns } from '../../store/columns.ts';
import { Points } from '../../store/points.ts';
import type { SpanGroup } from '../../store/span-group.ts';
import type { ListedGpu } from '../views/hardware.ts';
import { unitOf } from '../views/metric-kinds.ts';
import { allMetrics, type ListedMetric } from '../views/metric-list.ts';
import type { Subject } from './chart.ts';
import type { ChartSeries } from './plotted.ts';

export interface DrawnJob {
  name: string;
  outline: JobOutline;
  verdict?: Verdict;
  color: number;
}

const MEASURES: Record<GpuMeasure, [name: string, unit: ChartUnit]> = {
  utilizationPercent: ['utilisation', '%'],
  memoryUsedBytes: ['memory', 'bytes'],
  powerWatts: ['power', 'W'],
  temperatureC: ['temperature', '°C'],
};

/** With `overlays`, other jobs' curves take the place of the training or validation curve. */
export function metricSubject(listed: ListedMetric, job: DrawnJob, overlays: DrawnJob[]): Subject {
  const { label, metric } = listed;
  const lineIn = (
    drawn: DrawnJob,
    own: ListedMetric | undefined,
    name: string,
    color = drawn.color,
  ): ChartSeries | [] => (own ? lineOf(drawn, own.series.points, name, color, own.unitSec) : []);
  const alike = ({ outline }: DrawnJob): ListedMetric | undefined => {
    const all = allMetrics(outline);
    // Another framework may have another tag for its loss.
    const isMainLoss = metric?.role === 'loss' && metric === job.outline.axis && outline.axis?.role === 'loss';
    return all.find((each) => each.label === label) ?? all.find((each) => isMainLoss && each.metric === outline.axis);
  };
  const partners = metric && overlays.length === 0 ? trainEvalPairOf(metric, job.outline.metrics) : [];
  const lines = [
    lineIn(job, listed, overlays.length > 0 ? job.name : label),
    ...partners.map((partner, at) => lineIn(job, partner, partner.label, at + 1)),
    ...overlays.map((other) => lineIn(other, alike(other), other.name)),
  ];
  return {
    ...ofJob(job),
    title: label,
    lines: lines.flat(),
    unit: unitOf(listed),
    stepUnit: countsEpochs(job.outline.axis) !== (metric?.isInOtherUnit ?? false) ? 'epoch' : undefined,
    mayDiverge: overlays.length > 0 && metric?.role === 'loss',
    axes: ['step', 'time'],
  };
}

export function spanSubject({ name, path, durations }: SpanGroup, job: DrawnJob, overlays: DrawnJob[]): Subject {
  const others = overlays.flatMap((other) => {
    const group = path.reduce(
      (parent, part) => parent?.children.find((child) => child.name === part),
      other.outline.spans?.root,
    );
    return group ? spanLine(other, group.durations, other.name) : [];
  });
  const lines = [spanLine(job, durations, others.length > 0 ? job.name : name), ...others];
  const hasSteps = lines.every(({ stepAt }) => stepAt);
  return { ...ofJob(job), title: name, lines, unit: 'seconds', axes: [hasSteps ? 'step' : 'count', 'time'] };
}

/** A span is at the step in which, or after which, it began. After a restart the same steps come again, so it is at none. */
function spanLine(job: DrawnJob, durations: Points, label: string): ChartSeries {
  const { step, attemptStarts = [] } = job.outline.spans ?? {};
  const steps = step?.durations;
  const line = lineOf(job, durations, label, job.color);
  if (!steps || attemptStarts.length > 0 || !(steps.stepAt(0) <= steps.stepAt(steps.length - 1))) return line;
  const stepAt = (index: number): number =>
    steps.stepAt(
      steps === durations
        ? index
        : Math.max(0, steps.firstIndexWhere((at) => steps.wallAt(at) > durations.wallAt(index), 0) - 1),
    );
  return { ...line, stepAt };
}

export function gpuSubject({ gpu, node }: ListedGpu, measure: GpuMeasure): Subject {
  const [times, values] = [gpu.history.recent('timeSec'), gpu.history.recent(measure)];
  const [columns, points] = [new Columns(), new Points()];
  for (const [at, value] of values.entries())
    if (!Number.isNaN(value)) columns.append(Number.NaN, times[at]!, Number(value.toPrecision(7)));
  points.replace([{ columns, from: 0, to: columns.length }]);
  const [name, unit] = MEASURES[measure];
  const label = `GPU ${gpu.index}${node.isLocal ? '' : ` on ${node.name}`} ${name}`;
  return {
    title: label,
    lines: [{ label, color: 0, points, scale: 1, originSec: times[0]! }],
    unit,
    axes: ['time'],
    isGrowing: false,
    marksOn: () => [],
  };
}

const firstWall = (points: Points | undefined): number => (points?.length ? points.wallAt(0) : Number.NaN);

function lineOf({ outline }: DrawnJob, points: Points, label: string, color: number, scale = 1): ChartSeries {
  const jobSec = firstWall(outline.axis?.series.points);
  // A file that counts from its own start has no place on the job's clock.
  const originSec = Math.abs(firstWall(points) - jobSec) < 1e8 ? jobSec : firstWall(points);
  return { label, color, points, scale, originSec };
}

function ofJob({
  outline: { axis: metric },
  verdict,
}: DrawnJob): Pick<Subject, 'isGrowing' | 'totalSteps' | 'marksOn'> {
  const marksOn: Subject['marksOn'] = (axis) => {
    const points = metric?.series.points;
    if (!points?.length || axis === 'count') return [];
    const xOf = (step: number): number =>
      axis === 'step' ? step : points.wallAt(Math.min(points.length - 1, points.indexOfStep(step))) - points.wallAt(0);
    const { restarts } = metric!.series;
    const startStep = restarts.at(-1)?.step ?? points.stepAt(0);
    const steadyStep = verdict?.speed && (verdict.speed.isSteady ? verdict.speed.steadyFromStep : verdict.step);
    // A step time takes two points, so the first is always left out.
    const hasWarmup = steadyStep !== undefined && points.indexOfStep(steadyStep) > points.indexOfStep(startStep) + 1;
    return [
      ...(hasWarmup ? [{ kind: 'warmup', x: xOf(startStep), toX: xOf(steadyStep) } as const] : []),
      ...restarts.map(({ step }): Mark => ({ kind: 'restart', x: xOf(step), step })),
      ...(verdict?.findings ?? []).flatMap(({ step, code, severity }): Mark | [] =>
        step === undefined || WITHOUT_ONSET.includes(code)
          ? []
          : { kind: 'finding', x: xOf(step), step, code, severity },
      ),
    ];
  };
  return { isGrowing: verdict?.state === 'running', totalSteps: verdict?.totalSteps, marksOn };
}
