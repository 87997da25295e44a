// A job that writes a new folder or file at each attempt has each of its metrics several times.

import type { SeriesView } from '../../store/series.ts';
import { StitchedSeries } from '../../store/stitched-series.ts';
import { groupBy } from '../group-by.ts';
import { mayHaveEndedBefore, timeSpanOf } from '../jobs/time-span.ts';
import { oldestFirst } from '../jobs/write-order.ts';
import type { Metric } from './metric.ts';

export class AttemptStitcher {
  /** Kept from one listing to the next, so that what was worked out from a stitched series stays valid. */
  private stitched = new Map<SeriesView, StitchedSeries>();

  /**
   * Joins the newest attempt's metric with those that it resumes. An earlier attempt that was not resumed becomes
   * secondary.
   */
  stitch(metrics: Metric[]): Metric[] {
    const namesakes = groupBy(metrics, ({ format, label }) => `${format}\0${label}`);
    const known = this.stitched;
    this.stitched = new Map();
    return [...namesakes.values()].flatMap((attempts) =>
      attempts.length === 1 ? attempts : this.chain(attempts, known),
    );
  }

  private chain(attempts: Metric[], known: Map<SeriesView, StitchedSeries>): Metric[] {
    const dated = attempts.map((metric) => ({ metric, span: timeSpanOf(metric.files) }));
    const [newest, ...older] = oldestFirst(dated, ({ metric }) => metric.files).reverse();
    const chain = [newest!];
    const apart: Metric[] = [];
    for (const attempt of older) {
      const next = chain[0]!;
      const isResumed = mayHaveEndedBefore(attempt.span, next.span) && startsEarlier(attempt.metric, next.metric);
      if (isResumed) chain.unshift(attempt);
      else apart.push({ ...attempt.metric, isSecondary: true });
    }
    if (chain.length === 1) return [newest!.metric, ...apart];

    const parts = chain.map(({ metric }) => metric.series);
    const before = known.get(parts.at(-1)!);
    const isSame = before?.parts.length === parts.length && before.parts.every((part, at) => part === parts[at]);
    const series = isSame ? before : new StitchedSeries(parts);
    this.stitched.set(parts.at(-1)!, series);
    return [{ ...newest!.metric, series }, ...apart];
  }
}

function startsEarlier({ series: { points: a } }: Metric, { series: { points: b } }: Metric): boolean {
  return a.length > 0 && b.length > 0 && a.stepAt(0) < b.stepAt(0);
}
