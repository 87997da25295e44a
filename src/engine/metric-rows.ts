import type { JobOutline } from '../analysis/job-facts.ts';
import { STEP_TIME_LABEL } from '../analysis/speed/step-times.ts';
import type { JobView, MetricRow, ViewRequest } from '../model/snapshot.ts';
import type { Summary, Window } from '../model/stats.ts';
import type { Finding } from '../model/verdict.ts';
import { type Digests, windowStart } from '../store/digests.ts';
import type { Points } from '../store/points.ts';

interface Listed {
  label: string;
  /** Its points are read only for rows in view, since reading brings a series up to date. */
  series: { points: Points };
  unitSec?: number;
}

export function metricRows(
  outline: JobOutline,
  findings: Finding[],
  view: ViewRequest,
  digests: Digests,
): JobView['metrics'] {
  const listed = listRows(outline);
  const cursor = Math.min(view.metricCursor, listed.length - 1);
  const first = Math.max(0, cursor - view.rows);
  const rows = listed
    .slice(first, cursor + view.rows + 1)
    .map(({ label, series: { points }, unitSec }, at): MetricRow => {
      const digest = digests.of(points, view.window);
      const finding = findings.find(({ metric, severity }) => metric === label && severity !== 'info');
      return {
        index: first + at,
        label,
        isDuration: unitSec !== undefined,
        last: points.length > 0 ? points.valueAt(points.length - 1) * (unitSec ?? 1) : undefined,
        summary: scaled(digest.summary, unitSec ?? 1),
        outline: digest.outline,
        mark: finding && { severity: finding.severity, place: placeInWindow(points, finding.step, view.window) },
      };
    });
  return { total: listed.length, rows };
}

function listRows({ metrics, stepTimes }: JobOutline): Listed[] {
  const listed = metrics.map((metric): Listed => {
    const unitSec = metric === stepTimes?.metric ? stepTimes.metricUnitSec : undefined;
    return { label: metric.label, series: metric.series, unitSec };
  });
  if (stepTimes && !stepTimes.metric) {
    const leadingLosses = metrics.slice(0, 2).filter(({ role }) => role === 'loss').length;
    listed.splice(leadingLosses, 0, { label: STEP_TIME_LABEL, series: stepTimes, unitSec: stepTimes.unitSec });
  }
  return listed;
}

function placeInWindow(points: Points, step: number | undefined, window: Window): number | undefined {
  const [start, index] = [windowStart(points, window), points.indexOfStep(step ?? Infinity)];
  return index >= start && index < points.length ? (index - start) / (points.length - start) : undefined;
}

function scaled(summary: Summary, factor: number): Summary {
  if (factor === 1 || !summary.stats) return summary;
  const stats = Object.entries(summary.stats).map(([name, value]) => [name, value * factor]);
  return { ...summary, stats: Object.fromEntries(stats) };
}
