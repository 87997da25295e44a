// Finds the attempt, step and wall time of a point, a step or a span.
import { clamp } from '../../model/clamp.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import type { SeriesView } from '../../store/series.ts';
import type { JobFacts } from '../job-facts.ts';
import { checkpointSaves } from '../spans/breaks.ts';
import type { StepTimes } from '../speed/samples.ts';
import { type Attempt, attemptAt, dateOf } from './attempts.ts';

const MOST_SAVES = 2000;

export type Place = Pick<TimelineEvent, 'attempt' | 'step' | 'wallSec'>;

export class Places {
  constructor(
    private readonly facts: JobFacts,
    readonly attempts: readonly Attempt[],
  ) {}

  /** For a point that no restart has superseded. */
  ofPoint({ points, restarts }: Pick<SeriesView, 'points' | 'restarts'>, index: number): Place {
    const starts = restarts.map((restart) => restart.index);
    return this.place(points.stepAt(index), points.wallAt(index), index, starts);
  }

  ofStepTime({ points, attemptStarts }: StepTimes, index: number, step: number): Place {
    return this.place(step, points.wallAt(index), index, attemptStarts);
  }

  /** Where the job was last at this step. The time is that of the first point from there on. */
  ofStep(step: number): Place {
    const series = this.facts.axis?.series;
    const index = series?.points.indexOfStep(step) ?? 0;
    if (series && index < series.points.length) return { ...this.ofPoint(series, index), step };
    return { attempt: this.attempts.length - 1, step };
  }

  /** The latest checkpoint saves that spans show, each at its end. */
  saves(): (Place & { sec: number })[] {
    const { spans } = this.facts;
    const steps = spans?.step?.durations;
    return (spans ? checkpointSaves(spans) : [])
      .flatMap(({ nodes }) => nodes)
      .flatMap(({ durations, errors }) => {
        // An error in a save ends the process, so that save is the last in its file.
        const count = durations.length - Math.min(1, errors);
        return Array.from({ length: clamp(count, 0, MOST_SAVES) }, (_, back) => {
          const at = count - 1 - back;
          const [startSec, sec] = [durations.wallAt(at), durations.valueAt(at)];
          const begun = steps?.indexOfWall(startSec) ?? 0;
          const step = [durations.stepAt(at), begun > 0 ? steps!.stepAt(begun - 1) : undefined].find(Number.isFinite);
          return {
            ...(this.ofTime(startSec + sec) ?? { attempt: this.attempts.length - 1 }),
            ...(step !== undefined && { step }),
            sec,
          };
        }).reverse();
      })
      .slice(-MOST_SAVES);
  }

  /** Undefined for a time outside the job's. */
  ofTime(sec: number): Place | undefined {
    const attempt = attemptAt(this.attempts, dateOf(sec));
    if (attempt === undefined || sec < this.attempts[0]!.startSec!) return undefined;
    const points = this.facts.axis?.series.points;
    const before = (points?.indexOfWall(sec) ?? 0) - 1;
    const { lastStep, lastStepSec = Infinity } = this.attempts[attempt]!;
    const isInLivePoints =
      points &&
      before >= 0 &&
      attemptAt(this.attempts, dateOf(points.wallAt(Math.min(before + 1, points.length - 1)))) === attempt;
    return {
      attempt,
      wallSec: sec,
      step: sec >= lastStepSec ? lastStep : isInLivePoints ? points.stepAt(before) : undefined,
    };
  }

  private place(step: number, sec: number, index: number, starts: readonly number[]): Place {
    const wallSec = dateOf(sec);
    const byIndex = Math.min(this.attempts.length - 1, starts.filter((start) => start <= index).length);
    const isAlike = starts.length === this.attempts.length - 1;
    return { attempt: isAlike ? byIndex : (attemptAt(this.attempts, wallSec) ?? byIndex), step, wallSec };
  }
}
