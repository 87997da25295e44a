// A summary's sections, in neither format. No text here is escaped, and all of it may come from logs.
import type { JobSummary, SummaryChart } from '../../model/summary.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import type { Finding, Severity, Split, Verdict } from '../../model/verdict.ts';
import { settingText } from '../../wording/comparison.ts';
import {
  formatBytes,
  formatClock,
  formatCount,
  formatDuration,
  formatNumber,
  plural,
} from '../../wording/quantities.ts';
import { maskSecrets } from '../../wording/secrets.ts';
import { naturalKey } from '../../wording/text.ts';
import { withCheckpointsFolded } from '../../wording/timeline.ts';
import {
  atPosition,
  findingSentences,
  rateWords,
  speedCaveats,
  steadinessWords,
  stepTimeWords,
} from '../../wording/verdict.ts';
import { sweepTables } from '../sweep.ts';
import { timelineRows } from '../timeline.ts';

const MOST_EVENTS = 100;
const MOST_SETTINGS = 200;
const MOST_UNFOLDED_SETTINGS = 20;
const MOST_DETAIL_LINES = 60;

export type Block =
  | { kind: 'note'; text: string }
  | { kind: 'figures'; figures: [name: string, value: string][] }
  | { kind: 'finding'; severity: Severity; code: string; text: string; details: string[] }
  /** The first row holds the headings. `severities` are of the rows after it. */
  | { kind: 'table'; rows: string[][]; severities?: (Severity | undefined)[]; isFolded?: boolean }
  | { kind: 'split'; title: string; split: Split }
  | { kind: 'charts'; charts: SummaryChart[]; events: TimelineEvent[] };

export interface Outline {
  title: string;
  verdict: { words: string; severity?: Severity };
  sections: { title: string; blocks: Block[] }[];
  footer: string;
}

const note = (text: string): Block => ({ kind: 'note', text });

export function outlineOf(summary: JobSummary): Outline {
  const { place, job, nowSec, verdict, sweep } = summary;
  const sections = [
    { title: 'Sweep', blocks: sweep ? sweepBlocks(sweep, job) : [] },
    { title: 'Verdict', blocks: [{ kind: 'figures', figures: verdictFigures(summary) } as const] },
    {
      title: 'Diagnosis',
      blocks: verdict.findings.length > 0 ? verdict.findings.map(findingBlock) : [note('No findings.')],
    },
    { title: 'Timeline', blocks: timelineBlocks(summary) },
    { title: 'Speed', blocks: speedBlocks(verdict) },
    { title: 'Where the time goes', blocks: splitBlocks(verdict) },
    { title: 'Curves', blocks: curveBlocks(summary) },
    { title: 'Settings', blocks: settingBlocks(summary) },
  ];
  const { words, severity } = conclusionOf(verdict);
  const zone = new Date(nowSec * 1000).toTimeString().replace(/^\S+ GMT(\S+).*/, 'UTC$1');
  return {
    title: job === '.' || sweep ? place : `${place}/${job}`,
    verdict: { words: sweep ? `${job}: ${words}` : words, severity },
    sections: sections.filter(({ blocks }) => blocks.length > 0),
    footer: `Made by trainwatch on ${new Date(nowSec * 1000).toDateString().slice(4)}. Times are ${zone}.`,
  };
}

function conclusionOf(verdict: Verdict): Outline['verdict'] {
  const count = (wanted: Severity): number => verdict.findings.filter(({ severity }) => severity === wanted).length;
  const [critical, warnings] = [count('critical'), count('warning')];
  const counts = [critical > 0 && plural(critical, 'critical finding'), warnings > 0 && plural(warnings, 'warning')];
  const state = verdict.state + atPosition(verdict);
  return {
    words: `${state}, with ${counts.filter(Boolean).join(' and ') || 'no warnings'}`,
    severity: critical > 0 ? 'critical' : warnings > 0 ? 'warning' : undefined,
  };
}

const figuresOf = (figures: [string, string | false | undefined][]): [string, string][] =>
  figures.filter((figure): figure is [string, string] => Boolean(figure[1]));

function verdictFigures({ verdict, events }: JobSummary): [string, string][] {
  const { state, step, totalSteps, stepUnit = 'step', loss, etaSec, restarts, peakMemoryBytes, dataAgeSec } = verdict;
  const [first, last] = [events[0], events.at(-1)];
  const isSpanned = last?.kind === 'ended' && first?.kind === 'started' && first.wallSec && last.wallSec;
  const lostSec = events.reduce((total, event) => total + (event.lostSec ?? 0), 0);
  const of = totalSteps === undefined ? '' : ` of ${formatCount(totalSteps)}`;
  return figuresOf([
    ['state', state],
    [stepUnit, step !== undefined && formatCount(step) + of],
    ['loss', loss !== undefined && formatNumber(loss)],
    ['time left', state === 'running' && etaSec !== undefined && formatClock(etaSec)],
    ['took', isSpanned ? formatDuration(last.wallSec! - first.wallSec!) : undefined],
    ['time lost', lostSec >= 1 && formatClock(lostSec)],
    ['restarts', restarts > 0 && formatCount(restarts)],
    ['peak memory', peakMemoryBytes !== undefined && formatBytes(peakMemoryBytes)],
    ['last data', last?.kind !== 'ended' && dataAgeSec !== undefined && `${formatClock(dataAgeSec)} ago`],
  ]);
}

function findingBlock(finding: Finding): Block {
  const { severity, code, details = [] } = finding;
  const rest = details.length - MOST_DETAIL_LINES;
  const half = MOST_DETAIL_LINES / 2;
  const kept =
    rest > 1 ? [...details.slice(0, half), `… ${plural(rest, 'line')} left out`, ...details.slice(-half)] : details;
  return { kind: 'finding', severity, code, text: maskSecrets(findingSentences(finding)), details: kept };
}

function timelineBlocks({ events, verdict }: JobSummary): Block[] {
  const all = withCheckpointsFolded(events);
  const shown = all.slice(-MOST_EVENTS);
  if (shown.length === 0) return [];
  const rest = all.length - shown.length;
  return [
    ...(rest > 0 ? [note(`${plural(rest, 'earlier event')} left out: "trainwatch timeline" lists them.`)] : []),
    { kind: 'table', rows: timelineRows(shown, verdict.stepUnit), severities: shown.map(({ severity }) => severity) },
  ];
}

function speedBlocks({ speed, throughput, state, stepUnit }: Verdict): Block[] {
  if (!speed) return [note('The logs give no step time.')];
  const { std, t95, t99 } = speed.stepTimeSec;
  const spread = Object.entries(speed.isSteady ? { std, t95, t99 } : {});
  const figures: [string, string][] = [
    ['mean', stepTimeWords(speed, stepUnit)],
    ...spread.map(([name, sec]): [string, string] => [name, formatDuration(sec)]),
  ];
  const remarks = [
    ...rateWords(throughput, speed, stepUnit),
    steadinessWords(speed, state, stepUnit),
    ...speedCaveats(speed, stepUnit),
  ];
  return [{ kind: 'figures', figures }, note(remarks.join(' · '))];
}

function splitBlocks({ stepSplit, wallSplit }: Verdict): Block[] {
  const splits = [
    ['A step', stepSplit],
    ['All time', wallSplit],
  ] as const;
  return splits.flatMap(([title, split]) => (split ? { kind: 'split', title, split } : []));
}

function curveBlocks({ charts, events, constants, undrawn }: JobSummary): Block[] {
  const values = constants.map(
    ({ label, value, isDuration }) => `${label} ${(isDuration ? formatDuration : formatNumber)(value)}`,
  );
  return [
    ...(charts.length > 0 ? [{ kind: 'charts', charts, events } as const] : []),
    ...(values.length > 0 ? [note(`With one value: ${values.join(' · ')}`)] : []),
    ...(undrawn > 0 ? [note(`${plural(undrawn, 'more metric')} left out: "trainwatch stats" lists them.`)] : []),
  ];
}

function settingBlocks({ settings }: JobSummary): Block[] {
  if (settings.size === 0) return [];
  const names = [...settings.keys()].sort((a, b) => (naturalKey(a) < naturalKey(b) ? -1 : 1));
  const rows = names.slice(0, MOST_SETTINGS).map((name) => [name, settingText(settings.get(name)!)]);
  const rest = names.length - rows.length;
  return [
    { kind: 'table', rows: [['setting', 'value'], ...rows], isFolded: rows.length > MOST_UNFOLDED_SETTINGS },
    ...(rest > 0 ? [note(`${plural(rest, 'more setting')} left out.`)] : []),
  ];
}

function sweepBlocks(sweep: NonNullable<JobSummary['sweep']>, job: string): Block[] {
  return [
    ...sweepTables(sweep).flatMap(({ caption, rows }): Block[] => [note(`${caption}.`), { kind: 'table', rows }]),
    ...(sweep.chart ? [{ kind: 'charts', charts: [sweep.chart], events: [] } satisfies Block] : []),
    note(`The rest is about ${job}, the ${sweep.isAboutBest ? 'best' : 'most recently active'}.`),
  ];
}
