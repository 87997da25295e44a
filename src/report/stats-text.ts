// `stats` for people.
import { formatCount, formatDuration, formatNumber, plural } from '../model/quantities.ts';
import { printable } from '../model/text.ts';
import type { StatsFields } from './json.ts';
import type { MetricEntry, RunEntry, SpanEntry, StatsDocument } from './stats-document.ts';
import { table } from './table.ts';

const STATS = ['mean', 'min', 'max', 'std', 't95', 't99'] as const;

export function statsText({ runs }: StatsDocument): string {
  return runs.map((run) => `${runLines(run).join('\n')}\n`).join('\n');
}

function runLines({ name, metrics, spans }: RunEntry): string[] {
  const indented = [...metricLines(metrics), ...spanLines(spans)].map((line) => `  ${line}`);
  return [`run ${printable(name)}`, ...indented];
}

const known = (value: number | undefined, format: (value: number) => string): string =>
  value === undefined ? '-' : format(value);

const statCells = (stats: StatsFields, format: (value: number) => string): string[] =>
  STATS.map((name) => known(stats[name], format));

function metricLines(metrics: MetricEntry[]): string[] {
  if (metrics.length === 0) return [];
  const hasSeveralSources = metrics.some(({ source }) => source !== metrics[0]!.source);
  const rows = metrics.map((metric) => [
    hasSeveralSources ? `${metric.tag} (${metric.source})` : metric.tag,
    formatCount(metric.count),
    `${known(metric.first_step, String)}..${known(metric.last_step, String)}`,
    known(metric.last, formatNumber),
    ...statCells(metric, formatNumber),
  ]);
  const [header, ...lines] = table([['metric', 'count', 'steps', 'last', ...STATS], ...rows]);
  return [header!, ...lines.map((line, at) => line + remarks(metrics[at]!))];
}

function remarks({ non_finite, superseded, restarts }: MetricEntry): string {
  const parts = [
    non_finite > 0 && `${formatCount(non_finite)} non-finite`,
    restarts > 0 && plural(restarts, 'restart'),
    superseded > 0 && `${formatCount(superseded)} superseded`,
  ].filter(Boolean);
  return parts.length > 0 ? `  (${parts.join(', ')})` : '';
}

function spanLines(spans: SpanEntry[]): string[] {
  if (spans.length === 0) return [];
  const rows = spans.map(({ path, count, open, total_sec, duration_sec }) => [
    '  '.repeat(path.length - 1) + path.at(-1),
    formatCount(count),
    formatCount(open),
    formatDuration(total_sec),
    ...statCells(duration_sec, formatDuration),
  ]);
  return table([['span', 'count', 'open', 'total', ...STATS], ...rows]);
}
