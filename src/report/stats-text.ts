// `stats` for people.

import type { MeanAndMax } from '../model/phase.ts';
import { STAT_NAMES } from '../model/stats.ts';
import { describeLineUse, HOW_TO_OVERRIDE } from '../wording/line-uses.ts';
import { formatBytes, formatCount, formatDuration, formatNumber, plural } from '../wording/quantities.ts';
import { printable } from '../wording/text.ts';
import { type StatsFields, toJson } from './json.ts';
import type { FileEntry, MetricEntry, PhaseEntry, RunEntry, SpanEntry, StatsDocument } from './stats-document.ts';
import { table } from './table.ts';

/** A section at a time. */
export function* statsText(document: StatsDocument): Generator<string> {
  let separator = '';
  for (const lines of sections(document)) {
    yield `${separator}${lines.join('\n')}\n`;
    separator = '\n';
  }
}

function* sections({ runs, files }: StatsDocument): Generator<string[]> {
  for (const run of runs) yield runLines(run, files !== undefined);
  if (files) yield* [fileLines(files), ...files.flatMap(lineSections)];
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

function runLines(
  { name, total_steps, hyperparameters, metrics, spans, phases }: RunEntry,
  isVerbose: boolean,
): string[] {
  const title = `run ${printable(name)}${total_steps === undefined ? '' : ` (${plural(total_steps, 'step')} planned)`}`;
  const settings = Object.entries(isVerbose ? hyperparameters : {}).map(([key, value]) => [
    key,
    `= ${toJson(value, 0)}`,
  ]);
  return [
    title,
    ...indented([...metricLines(metrics), ...spanLines(spans), ...phaseLines(phases), ...table(settings, 2)]),
  ];
}

function fileLines(files: FileEntry[]): string[] {
  const fate = ({ format, note }: FileEntry): string =>
    (format ? [format, note] : ['passed over', note]).filter(Boolean).join(': ');
  return [
    'files',
    ...indented(
      table(
        files.map((file) => [file.file, fate(file)]),
        2,
      ),
    ),
  ];
}

function lineSections({ file, lines }: FileEntry): string[][] {
  if (!lines) return [];
  const uses = lines.flatMap(({ line, role, step_from, loss_tag, tags }) => [
    describeLineUse({ role, step: step_from, lossTag: loss_tag, tags }),
    `  ${line}`,
  ]);
  return [[`lines of ${printable(file)}`, ...indented([...uses.map((line) => printable(line)), HOW_TO_OVERRIDE])]];
}

const known = (value: number | undefined, format: (value: number) => string): string =>
  value === undefined ? '-' : format(value);

const statCells = (stats: StatsFields, format: (value: number) => string): string[] =>
  STAT_NAMES.map((name) => known(stats[name], format));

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
  const [header, ...lines] = table([['metric', 'count', 'steps', 'last', ...STAT_NAMES], ...rows]);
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
  return table([['span', 'count', 'open', 'total', ...STAT_NAMES], ...rows]);
}

function phaseLines(phases: PhaseEntry[]): string[] {
  if (phases.length === 0) return [];
  const percent = (value: number): string => `${value.toFixed(1)}%`;
  const both = (usage: MeanAndMax | undefined, format: (value: number) => string): string[] => [
    known(usage?.mean, format),
    known(usage?.max, format),
  ];
  const rows = phases.map(({ tag, index, duration_sec, cpu_percent, memory_bytes, gpu_memory_bytes }) => [
    index > 0 ? `${tag} #${index + 1}` : tag,
    known(duration_sec, formatDuration),
    ...both(cpu_percent, percent),
    ...both(memory_bytes, formatBytes),
    ...both(gpu_memory_bytes, formatBytes),
  ]);
  return table([['phase', 'duration', 'cpu mean', 'max', 'memory mean', 'max', 'gpu memory mean', 'max'], ...rows]);
}
