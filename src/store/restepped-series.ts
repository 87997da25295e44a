import { Columns } from './columns.ts';
import { type Mark, Points } from './points.ts';
import type { Restart } from './repeated-steps.ts';
import type { SeriesView } from './series.ts';

/** A series put on another axis, which the values of a second series give. W&B's own steps count log calls. */
export class ResteppedSeries implements SeriesView {
  readonly source: string;
  readonly tag: string;
  private readonly columns = new Columns();
  private readonly restepped = new Points();
  private readonly mark: Mark;

  constructor(
    private readonly series: SeriesView,
    private readonly axis: SeriesView,
  ) {
    ({ source: this.source, tag: this.tag } = series);
    this.mark = series.points.mark();
  }

  get points(): Points {
    const { columns } = this;
    const [source, axis] = [this.series.points, this.axis.points];
    const rewrittenFrom = this.mark.valid;
    if (rewrittenFrom === source.length && rewrittenFrom === columns.length) return this.restepped;
    columns.truncate(rewrittenFrom);
    for (let at = rewrittenFrom; at < source.length; at++) {
      columns.append(newStep(axis, source.stepAt(at)), source.wallAt(at), source.valueAt(at));
    }
    this.mark.valid = source.length;
    this.restepped.replace([{ columns, from: 0, to: columns.length, rewrittenFrom }]);
    return this.restepped;
  }

  get restarts(): readonly Restart[] {
    const axis = this.axis.points;
    return this.series.restarts.map((restart) => ({
      ...restart,
      step: newStep(axis, restart.step),
      stepBefore: newStep(axis, restart.stepBefore),
    }));
  }
}

/** The axis's latest value at or before `step`. */
function newStep(axis: Points, step: number): number {
  const after = axis.indexOfStep(step + 0.5);
  return after === 0 ? 0 : axis.valueAt(after - 1);
}
