import type { JobFacts } from '../analysis/job-analysis.ts';
import type { MetricRow, ViewRequest } from '../model/snapshot.ts';
import type { Summary } from '../model/stats.ts';
import type { Digests } from '../store/digests.ts';
import type { Points } from '../store/points.ts';

interface Listed {
  label: string;
  /** Read only for rows in view, since reading brings a series up to date. */
  points(): Points;
  unitSec?: number;
}

export function metricRows(facts: JobFacts, view: ViewRequest, digests: Digests): { total: number; rows: MetricRow[] } {
  const listed = listRows(facts);
  const cursor = Math.min(view.metricCursor, listed.length - 1);
  const first = Math.max(0, cursor - view.rows);
  const rows = listed.slice(first, cursor + view.rows + 1).flatMap(({ label, points: read, unitSec }, at) => {
    const points = read();
    const { summary, outline } = digests.of(points, view.window);
    const last = points.length > 0 ? points.valueAt(points.length - 1) * (unitSec ?? 1) : undefined;
    return {
      index: first + at,
      label,
      isDuration: unitSec !== undefined,
      last,
      summary: scaled(summary, unitSec ?? 1),
      outline,
    };
  });
  return { total: listed.length, rows };
}

function listRows({ metrics, stepTimes }: JobFacts): Listed[] {
  const listed = metrics.map((metric): Listed => {
    const unitSec = metric === stepTimes?.metric ? stepTimes.unitSec : undefined;
    return { label: metric.label, points: () => metric.series.points, unitSec };
  });
  if (stepTimes && !stepTimes.metric) {
    const leadingLosses = metrics.slice(0, 2).filter(({ role }) => role === 'loss').length;
    listed.splice(leadingLosses, 0, { label: 'step time', points: () => stepTimes.points, unitSec: stepTimes.unitSec });
  }
  return listed;
}

export function scaled(summary: Summary, factor: number): Summary {
  if (factor === 1 || !summary.stats) return summary;
  const { mean, min, max, std, t95, t99 } = summary.stats;
  const stats = {
    mean: mean * factor,
    min: min * factor,
    max: max * factor,
    std: std * factor,
    t95: t95 * factor,
    t99: t99 * factor,
  };
  return { ...summary, stats };
}
