import { Columns } from './columns.ts';
import { type Mark, Points } from './points.ts';
import type { Restart } from './repeated-steps.ts';
import type { SeriesView } from './series.ts';

/**
 * A series put on the steps that a second series gives. With `value`, those are the values that it logged at the same
 * step, since W&B's own steps count log calls. With `time`, they are the steps that it had reached at the same time.
 */
export class ResteppedSeries implements SeriesView {
  readonly source: string;
  readonly tag: string;
  private readonly columns = new Columns();
  private readonly restepped = new Points();
  private readonly mark: Mark;
  private revisions = '';

  constructor(
    private readonly series: SeriesView,
    readonly axis: SeriesView,
    private readonly by: 'value' | 'time',
  ) {
    ({ source: this.source, tag: this.tag } = series);
    this.mark = series.points.mark();
  }

  get points(): Points {
    const { columns } = this;
    const [source, axis] = [this.series.points, this.axis.points];
    const rewrittenFrom = this.mark.valid;
    const revisions = `${source.revision} ${rewrittenFrom < source.length && axis.revision}`;
    if (revisions === this.revisions) return this.restepped;
    columns.truncate(rewrittenFrom);
    for (let at = rewrittenFrom; at < source.length; at++)
      columns.append(this.newStep(source.stepAt(at), source.wallAt(at)), source.wallAt(at), source.valueAt(at));
    // The axis may be read later than this series, so a point past its end is placed again as it grows.
    const isTimed = this.by === 'time' && axis.length > 0;
    this.mark.valid = isTimed ? source.indexOfWall(axis.wallAt(axis.length - 1), rewrittenFrom) : source.length;
    this.revisions = `${source.revision} ${this.mark.valid < source.length && axis.revision}`;
    this.restepped.replace([{ columns, from: 0, to: columns.length, rewrittenFrom }]);
    return this.restepped;
  }

  get restarts(): readonly Restart[] {
    return this.series.restarts.map((restart) => ({
      ...restart,
      step: this.newStep(restart.step, restart.wallSec),
      stepBefore: this.newStep(restart.stepBefore, restart.wallSecBefore),
    }));
  }

  private newStep(step: number, wallSec: number): number {
    const axis = this.axis.points;
    if (this.by === 'time') return stepAtTime(axis, wallSec);
    const after = axis.indexOfStep(step + 0.5);
    return after === 0 ? 0 : axis.valueAt(after - 1);
  }
}

/** The step of the last point at or before `wallSec`, or 0 if there is none. */
export function stepAtTime(points: Points, wallSec: number): number {
  const after = points.firstIndexWhere((at) => points.wallAt(at) > wallSec, 0);
  return after === 0 ? 0 : points.stepAt(after - 1);
}
