// What `summary` says of a job, and of the sweep that it is in.

import { posix } from 'node:path';
import type { JobFacts } from '../../analysis/job-facts.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { trainEvalPairOf } from '../../analysis/metrics/train-eval-pair.ts';
import type { Role } from '../../conventions/tags.ts';
import type { ChartRequest } from '../../model/chart.ts';
import type { JobSummary, SummaryChart } from '../../model/summary.ts';
import type { Sweep } from '../../model/sweep.ts';
import { chartOf } from '../charts/chart.ts';
import { type DrawnJob, metricSubject } from '../charts/subjects.ts';
import type { Engine } from '../engine.ts';
import { allMetrics, type ListedMetric, lastValueOf } from './metric-list.ts';
import { repeatsEarlier } from './minor-metrics.ts';
import { sweepView } from './sweep.ts';
import { TimelineView } from './timeline.ts';

const MOST_CHARTS = 11;
const MOST_CONSTANTS = 12;
const MOST_JOBS_DRAWN = 6;
const REQUEST: ChartRequest = { of: 'metrics', count: 1, columns: 320, axis: 'step', measure: 'utilizationPercent' };
/** Counters only ever make a ramp. */
const NOT_DRAWN: readonly (Role | undefined)[] = [
  'epoch',
  'trainer_step',
  'total_step_time',
  'samples_seen',
  'tokens_seen',
  'flops_done',
  'bookkeeping',
  'copy',
];

/** In a folder of jobs it is about the best, unless `latest` is still going or has failed. */
export function summaryView(engine: Engine, latest: Job, nowSec: number): JobSummary {
  const { logs, wantedJobs } = engine;
  const sweep = wantedJobs.length > 1 ? sweepView(engine, nowSec) : undefined;
  const isOver = ['finished', 'idle'].includes(engine.verdictOn(latest, nowSec).state);
  const best = sweep?.by && isOver ? wantedJobs.find((each) => logs.jobName(each) === sweep.jobs[0]!.name) : undefined;
  const job = best ?? latest;
  const facts = engine.watchOf(job).facts(job);
  const listed = allMetrics(facts).filter(
    ({ metric, series }, at, all) =>
      series.points.length > 0 && !metric?.isSecondary && !NOT_DRAWN.includes(metric?.role) && !repeatsEarlier(all, at),
  );
  const own = withoutPartners(listed, facts);
  const [constants, drawable] = [own.filter(isConstant), own.filter((each) => !isConstant(each))];
  const drawn = { name: logs.jobName(job), outline: facts, color: 0 };
  return {
    place:
      logs.logdirs.map((path) => posix.resolve(path).split('/').slice(-2).join('/')).join(', ') || 'standard input',
    job: drawn.name,
    nowSec,
    verdict: engine.verdictOn(job, nowSec),
    events: new TimelineView(engine).events(job, nowSec),
    settings: facts.settings,
    charts: drawable.slice(0, MOST_CHARTS).flatMap((each) => chartFor(engine, each, drawn, []) ?? []),
    undrawn: Math.max(0, drawable.length - MOST_CHARTS),
    constants: constants
      .slice(0, MOST_CONSTANTS)
      .map((each) => ({ label: each.label, value: lastValueOf(each)!, isDuration: each.unitSec !== undefined })),
    sweep: sweep && { ...sweep, isAboutBest: best !== undefined, chart: sweepChart(engine, sweep) },
  };
}

/** A loss that never moves is worth seeing. */
function isConstant({ metric, series: { points } }: ListedMetric): boolean {
  const { low, high, finite } = points.extent(0, points.length);
  return low === high && finite === points.length && (metric?.role !== 'loss' || points.length === 1);
}

/** An evaluation curve is drawn with its training curve, unless that never changes. */
function withoutPartners(listed: ListedMetric[], { metrics }: JobFacts): ListedMetric[] {
  const trained = listed.filter((each) => each.metric && !each.metric.isEvaluation && !isConstant(each));
  const partners = new Set(trained.flatMap(({ metric }) => trainEvalPairOf(metric!, metrics)));
  return listed.filter(({ metric }) => !metric || !partners.has(metric));
}

function chartFor(engine: Engine, listed: ListedMetric, job: DrawnJob, others: DrawnJob[]): SummaryChart | undefined {
  const { role, unitBytes } = listed.metric ?? {};
  const subject = metricSubject(listed, job, others);
  const inBytes = unitBytes && {
    unit: 'bytes' as const,
    lines: subject.lines.map((line) => ({ ...line, scale: unitBytes })),
  };
  const chart = chartOf(inBytes ? { ...subject, ...inBytes } : subject, REQUEST, engine.statsCache);
  return chart && { ...chart, suitsLogScale: role === 'loss' || role === 'grad_norm' || chart.unit === 'seconds' };
}

function sweepChart(engine: Engine, { by, jobs }: Sweep): SummaryChart | undefined {
  const byName = new Map(engine.wantedJobs.map((job) => [engine.logs.jobName(job), job]));
  const [best, ...others] = jobs.slice(0, MOST_JOBS_DRAWN).map(({ name }, color) => {
    const job = byName.get(name)!;
    return { name, color, outline: engine.watchOf(job).outline(job) };
  });
  const listed = best && allMetrics(best.outline).find(({ label }) => label === by?.label);
  return listed && chartFor(engine, listed, best, others);
}
