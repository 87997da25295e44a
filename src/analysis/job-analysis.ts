import type { JobOptions } from '../model/job-options.ts';
import { LossAnalysis } from './health/loss-analysis.ts';
import { memoryTrends, peakMemoryBytes } from './health/memory.ts';
import { outcomeOf } from './health/outcome.ts';
import { restartsOf } from './health/restarts.ts';
import type { JobFacts, JobOutline } from './job-facts.ts';
import type { Job } from './jobs/job.ts';
import { settingsOf } from './jobs/settings.ts';
import { axisMetric } from './metrics/axis.ts';
import { cappedMetrics } from './metrics/capped.ts';
import { EpochNumbered } from './metrics/epoch-numbered.ts';
import { MetricLister } from './metrics/listing.ts';
import { countsEpochs, hasCountedSteps, intervalOf, type Metric } from './metrics/metric.ts';
import { filesInOtherUnit } from './metrics/step-units.ts';
import { innermostOpen } from './spans/open-spans.ts';
import { JobSpans } from './spans/rank-spans.ts';
import { lastSaveSec } from './spans/saves.ts';
import { analyseTime } from './spans/time-analysis.ts';
import { batchRamp } from './speed/batch-ramp.ts';
import { mfuInputsOf } from './speed/mfu.ts';
import { currentStep, stepsLeft, totalStepsIn } from './speed/progress.ts';
import { SpeedAnalysis } from './speed/speed-analysis.ts';
import { StepTimeFinder } from './speed/step-times.ts';
import { throughputOf } from './speed/throughput.ts';
import { workPerStep } from './speed/work.ts';

interface Listing {
  all: readonly Metric[];
  /** Without the metrics whose log gives no steps, so that their points are only numbered in order. */
  stepped: readonly Metric[];
  capped: readonly Metric[];
  cappedStepped: readonly Metric[];
}

function listingOf(all: readonly Metric[]): Listing {
  const isStepped = (metric: Metric): boolean => !hasCountedSteps(metric);
  const capped = cappedMetrics(all);
  return { all, stepped: all.filter(isStepped), capped, cappedStepped: capped.filter(isStepped) };
}

/** Analyses one job. It keeps state between updates, so that each costs only as much as the new data. */
export class JobAnalysis {
  private readonly lister: MetricLister;
  private readonly epochNumbered = new EpochNumbered();
  private readonly spans = new JobSpans();
  private readonly stepTimeFinder = new StepTimeFinder();
  private readonly speed: SpeedAnalysis;
  private readonly losses = new LossAnalysis();
  private latest?: { outline: JobOutline; logged: Listing; listing: Listing; revision: number; facts?: JobFacts };

  constructor(private readonly options: JobOptions = {}) {
    this.lister = new MetricLister(options);
    this.speed = new SpeedAnalysis(options);
  }

  /** `job` is a new object whenever its files or tags have changed. */
  outline(job: Job): JobOutline {
    const known = this.latest?.outline.job === job ? this.latest : undefined;
    const { revision } = job;
    if (known?.revision === revision) return known.outline;

    const [spans] = this.spans.ranks(job, 1);
    const inOtherUnit = filesInOtherUnit(job.files, spans);
    const before = known?.outline.inOtherUnit;
    const hasSameUnits = before?.length === inOtherUnit.length && before.every((file, at) => file === inOtherUnit[at]);
    const logged = known && hasSameUnits ? known.logged : listingOf(this.lister.list(job, inOtherUnit));
    const axis = axisMetric(logged.stepped);
    const placed = this.epochNumbered.onStepsOf(axis, logged.all, logged.capped);
    const listing = [logged, known?.listing].find((each) => each?.all === placed) ?? listingOf(placed);
    const { best, wall } = this.stepTimeFinder.find(listing.cappedStepped, axis, spans);
    const outline = {
      job,
      metrics: listing.all,
      axis,
      inOtherUnit,
      spans,
      step: currentStep({ job, axis, inOtherUnit, spans }, listing.cappedStepped),
      stepTimes: best,
      wallTimes: wall,
    };
    this.latest = { outline, logged, listing, revision };
    return outline;
  }

  update(job: Job): JobFacts {
    const outline = this.outline(job);
    this.latest!.facts ??= this.analyse({ ...outline, metrics: this.latest!.listing.capped }, outline.metrics);
    return this.latest!.facts;
  }

  private analyse(outline: JobOutline, allMetrics: readonly Metric[]): JobFacts {
    const { job, metrics, axis, spans, step, stepTimes } = outline;
    const { options } = this;
    const settings = settingsOf(job.allFiles);
    const measured = this.speed.update(outline);
    const totalSteps = options.totalSteps ?? totalStepsIn(outline, settings);
    const worldSize = job.allFiles.find(({ knownFacts }) => knownFacts.worldSize)?.knownFacts.worldSize;
    const work = workPerStep(
      metrics,
      settings,
      options,
      worldSize ?? (job.ranks.length > 1 ? job.ranks.length : undefined),
    );
    const left = step === undefined || totalSteps === undefined ? undefined : stepsLeft(step, totalSteps, axis);
    const { speed, secPerStepAhead } = measured;
    const ramp = speed && step !== undefined && left ? batchRamp(metrics, settings, speed, step, left) : undefined;
    const throughput = throughputOf(metrics, measured.speed, work, options);
    return {
      ...outline,
      metrics: allMetrics,
      ...measured,
      secPerStepAhead: secPerStepAhead && secPerStepAhead + (ramp?.extraSecPerStep ?? 0),
      isBatchGrowing: ramp !== undefined,
      ...analyseTime(outline, measured, this.spans.ranks(job), settings, totalSteps),
      ...this.losses.update(allMetrics),
      settings,
      stepTimeTag: stepTimes?.metric && { label: stepTimes.metric.label, isSmoothed: stepTimes.isSmoothed },
      lastSaveSec: spans && lastSaveSec(spans),
      axisPoints: axis?.series.points,
      restarts: restartsOf(outline),
      stepUnit: countsEpochs(axis) ? 'epoch' : undefined,
      loggingInterval: axis && intervalOf(axis.series.points),
      totalSteps,
      stepsLeft: left,
      outcome: outcomeOf(job),
      openSpan: spans && innermostOpen(spans),
      throughput,
      mfuInputs: mfuInputsOf(throughput, settings, options, work.gpus),
      peakMemoryBytes: peakMemoryBytes(metrics),
      memoryTrends: memoryTrends(metrics, measured.speed?.steadyFromStep ?? -Infinity),
    };
  }
}
