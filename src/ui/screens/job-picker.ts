// What the bare command shows until one job is watched: the jobs to pick from, or what else there is.

import { clamp } from '../../model/clamp.ts';
import type { GpuProcess, GpuSample } from '../../model/hardware.ts';
import type { ListedJob, Overview } from '../../model/running-job.ts';
import { shortCommand } from '../../wording/command.ts';
import { formatAge, formatBytes, formatCount, formatDuration, formatNumber, plural } from '../../wording/quantities.ts';
import type { Size } from '../frame.ts';
import { HEAT, hostParts, LOAD, MEMORY, POWER } from '../panes/hardware/figures.ts';
import { critical, faint, focused, plain, strong } from '../text/style.ts';
import { cutMiddle, joinFitting, padEnd, safe, spread } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule, totalWidth } from '../widgets/columns.ts';
import { stateCell } from '../widgets/job-state.ts';
import { keyHint } from '../widgets/key-hint.ts';
import { cursorMark, firstVisible } from '../widgets/scroll.ts';
import { UNKNOWN } from '../widgets/stat-columns.ts';

export type Choice = { pid: number } | { logdir: string } | { slurmJobId: string };

export function choicesIn({ jobs, nearbyLogs, slurmJobs }: Overview): Choice[] {
  if (jobs.length > 0) return jobs.map(({ pid }) => ({ pid }));
  return [...slurmJobs.map(({ id }) => ({ slurmJobId: id })), ...nearbyLogs.map(({ path }) => ({ logdir: path }))];
}

const LEAST_NAME_WIDTH = 20;

const shown = <Value>(value: Value | undefined, words: (value: Value) => string): string =>
  value === undefined ? UNKNOWN : words(value);

const speedWords = ({ verdict }: ListedJob): string =>
  shown(verdict?.stepSec, (sec) => (verdict?.isSteady ? '' : '≈') + formatDuration(sec));

const COLUMNS: readonly Column<ListedJob>[] = [
  { heading: 'pid', width: 8, priority: 4, cell: ({ pid }) => String(pid) },
  { heading: 'state', width: 9, priority: 0, cell: ({ verdict }) => shown(verdict?.state, stateCell) },
  { heading: 'step', width: 10, priority: 1, cell: ({ verdict }) => shown(verdict?.step, formatCount) },
  { heading: 'per step', width: 10, priority: 2, cell: speedWords },
  { heading: 'loss', width: 9, priority: 5, cell: ({ verdict }) => shown(verdict?.loss, formatNumber) },
  { heading: 'gpus', width: 8, priority: 3, cell: ({ gpus }) => (gpus?.length ? gpuWords(gpus) : UNKNOWN) },
];

const gpuWords = (gpus: number[]): string => (gpus.length > 4 ? plural(gpus.length, 'GPU') : gpus.join(','));

/** Each choice is one line, and `at` is its place among them. */
type Line = string | { at: number; draw(isSelected: boolean): string };

export function pickerScreen(overview: Overview | undefined, cursor: number, size: Size, nowSec: number): string[] {
  const { width, height } = size;
  const canPick = overview !== undefined && choicesIn(overview).length > 0;
  const picking = [keyHint('enter', 'watch'), keyHint('↑↓', 'move'), keyHint('ctrl+p', 'back to this list')];
  const footer = joinFitting([keyHint('q', 'quit'), ...(canPick ? picking : [])], '  ', width);
  const room = Math.max(1, height - 1);
  if (!overview) return padded(['Looking for your training jobs…'], room, footer);

  const [title, ...list] =
    overview.jobs.length > 0 ? jobLines(overview.jobs, width) : offerLines(overview, width, nowSec);
  const machine = machineLines(overview, width);
  const listRoom = Math.min(list.length, Math.max(room - 1 - machine.length, (room - 1) >> 1, 1));
  const selected = list.findIndex((line) => typeof line !== 'string' && line.at === cursor);
  const first = firstVisible(Math.max(0, selected), list.length, listRoom);
  const lines = [...(room > 1 ? [title!] : []), ...list.slice(first, first + listRoom)].map((line) =>
    typeof line === 'string' ? line : `${cursorMark(line.at === cursor)} ${line.draw(line.at === cursor)}`,
  );
  return padded([...lines, ...machine], room, footer);
}

const padded = (lines: string[], room: number, footer: string): string[] => [
  ...Array.from({ length: room }, (_, at) => lines[at] ?? ''),
  footer,
];

function jobLines(jobs: ListedJob[], width: number): Line[] {
  const columns = columnsThatFit(COLUMNS, width - LEAST_NAME_WIDTH - 2);
  const nameWidth = Math.max(1, width - totalWidth(columns) - 2);
  const row = (job: ListedJob, at: number): Line => ({
    at,
    draw: (isSelected) =>
      padEnd((isSelected ? strong : plain)(cutMiddle(safe(shortCommand(job.command)), nameWidth)), nameWidth) +
      cells(columns, job),
  });
  return [titleRule(focused(plural(jobs.length, 'job')), [], width, columns), ...jobs.map(row)];
}

function offerLines({ slurmJobs, nearbyLogs }: Overview, width: number, nowSec: number): Line[] {
  const row = (at: number, name: string, detail: string): Line => ({
    at,
    draw: (isSelected) =>
      spread(
        (isSelected ? strong : plain)(cutMiddle(safe(name), Math.max(1, width - 26))),
        faint(safe(detail)),
        width - 2,
      ),
  });
  const section = (title: string, rows: Line[]): Line[] =>
    rows.length === 0 ? [] : [titleRule(strong(title), [], width), ...rows];
  return [
    'No training job of yours is running here. One that starts will appear.',
    ...section(
      'your Slurm jobs',
      slurmJobs.map(({ id, name, state, elapsed }, at) => row(at, `${id} ${name}`, `${state} ${elapsed}`)),
    ),
    ...section(
      'logs in this folder',
      nearbyLogs.map(({ path, modifiedSec }, at) =>
        row(slurmJobs.length + at, path, `${formatAge(Math.max(0, nowSec - modifiedSec))} old`),
      ),
    ),
  ];
}

function machineLines({ gpus: reading, host }: Overview, width: number): string[] {
  const columns = columnsThatFit<GpuSample>([LOAD, MEMORY, POWER, HEAT], width - LEAST_NAME_WIDTH);
  const nameWidth = clamp(width - totalWidth(columns), 1, 28);
  const gpuLines = (gpu: GpuSample): string[] => [
    padEnd(cutMiddle(`${gpu.index} ${safe(gpu.name ?? '')}`, nameWidth), nameWidth) +
      (gpu.lost ? critical(` lost: ${safe(gpu.lost)}`) : cells(columns, gpu)),
    ...(gpu.processes?.length ? [faint(`  ${joinFitting(gpu.processes.map(processWords), ' · ', width - 2)}`)] : []),
  ];
  return [
    titleRule(strong('gpus'), [reading?.reason && safe(reading.reason)], width),
    ...(reading?.gpus.flatMap(gpuLines) ?? []),
    ...(host ? [joinFitting(hostParts(host), '   ', width)] : []),
  ];
}

const processWords = ({ pid, name, memoryBytes }: GpuProcess): string =>
  [`pid ${pid}`, name && safe(name), memoryBytes !== undefined && formatBytes(memoryBytes)].filter(Boolean).join(' ');
