import type { JobOptions } from '../../model/job-options.ts';
import { restartsOnlyInBar } from '../health/restarts.ts';
import type { JobOutline, SpeedFacts } from '../job-facts.ts';
import { intervalOf } from '../metrics/metric.ts';
import type { SpeedContext } from './attempt-samples.ts';
import { type AttemptSpeed, SpeedTracker } from './attempt-speed.ts';
import { secPerStepAhead } from './eta.ts';
import { Evaluations } from './evaluations.ts';
import { pauseChange } from './frequent-pauses.ts';
import type { StepTimes } from './samples.ts';
import { speedChange } from './slowdown.ts';
import { varyingBatch } from './work.ts';

export interface MeasuredSpeeds extends SpeedFacts {
  /** By the wall clock, oldest first. */
  attemptSpeeds: AttemptSpeed[];
}

/** Measures each attempt in one series of step times, and caches the speeds of those that have ended. */
class Attempts {
  private readonly trackers = new Map<number, SpeedTracker>();
  private ended = new Map<string, AttemptSpeed | undefined>();

  /** Oldest first. The last is the current attempt's, which is missing until it has logged a step. */
  measure(times: StepTimes, context: SpeedContext): (AttemptSpeed | undefined)[] {
    const starts = [0, ...times.attemptStarts];
    const known = this.ended;
    this.ended = new Map();
    return starts.map((start, at) => {
      const end = starts[at + 1];
      const tracker = this.trackers.get(start) ?? new SpeedTracker();
      this.trackers.set(start, tracker);
      if (end === undefined) return tracker.measure(times, start, times.points.length, context);
      const key = `${times.origin} ${start} ${end} ${end > start && times.points.valueAt(end - 1)}`;
      this.ended.set(
        key,
        known.has(key) ? known.get(key) : tracker.measure(times, start, end, { ...context, startStep: undefined }),
      );
      return this.ended.get(key);
    });
  }
}

export class SpeedAnalysis {
  private readonly best = new Attempts();
  private readonly wall = new Attempts();

  constructor(private readonly options: JobOptions) {}

  update(outline: JobOutline): MeasuredSpeeds {
    const { metrics, stepTimes, wallTimes } = outline;
    const workAt = varyingBatch(metrics);
    const context = {
      evaluations: new Evaluations(metrics),
      warmupSteps: this.options.warmupSteps,
      startStep: startStepOf(outline),
      workAt,
    };
    const speeds = stepTimes ? this.best.measure(stepTimes, context) : [];
    const wallSpeeds = wallTimes === stepTimes ? speeds : wallTimes ? this.wall.measure(wallTimes, context) : [];
    const speed = speeds.at(-1);
    // While a resumed job warms up, the attempt before it is the better guide to the rest.
    const guide = (list: (AttemptSpeed | undefined)[]): AttemptSpeed | undefined =>
      list.findLast((each) => each?.isSteady) ?? list.at(-1);
    const guideSpeed = guide(speeds);
    const withPauses = wallSpeeds.at(-1) ?? speed;
    return {
      speed,
      wallSpeed: wallSpeeds.at(-1),
      speedChange: speed?.isSteady ? speedChange(speed, workAt, stepTimes?.isSmoothed) : undefined,
      pauseChange: withPauses?.isSteady && !workAt ? pauseChange(withPauses) : undefined,
      secPerStepAhead: guideSpeed && secPerStepAhead(guideSpeed, guide(wallSpeeds)),
      batchVaries: workAt !== undefined,
      attemptSpeeds: wallSpeeds.filter((each) => each !== undefined),
    };
  }
}

/** The step before the current attempt's first. */
function startStepOf(outline: JobOutline): number | undefined {
  const { axis, stepTimes } = outline;
  if (!axis || stepTimes?.origin === 'spans' || stepTimes?.origin === 'totals') return undefined;
  const barRestart = restartsOnlyInBar(outline)?.at(-1);
  if (barRestart) return barRestart.step - 1;
  const { points, restarts } = axis.series;
  const first = restarts.at(-1)?.index ?? 0;
  if (first >= points.length) return undefined;
  const [step, interval] = [points.stepAt(first), intervalOf(points) ?? 1];
  // Megatron-LM and torchtitan log an attempt's very first step, and every Nth from then on.
  const isOnInterval = first + 1 >= points.length || points.stepAt(first + 1) - step === interval;
  return step - (isOnInterval ? Math.min(interval, step + 1) : 1);
}
