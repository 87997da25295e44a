// The running jobs, for scripts and for people.

import type { ListedJob } from '../model/running-job.ts';
import { asTyped } from '../wording/command.ts';
import { formatCount, formatDuration } from '../wording/quantities.ts';
import { printable } from '../wording/text.ts';
import { SCHEMA_VERSION } from './json.ts';
import { table } from './table.ts';

export function psDocument(jobs: ListedJob[]): Record<string, unknown> {
  return {
    schema_version: SCHEMA_VERSION,
    jobs: jobs.map(({ pid, pids, command, cwd, ranks, logs, verdict, gpus, pane, note, memoryBytes }) => ({
      pid,
      pids,
      command,
      cwd,
      ranks,
      logs,
      state: verdict?.state,
      step: verdict?.step,
      step_time_sec: verdict?.stepSec,
      gpus,
      memory_bytes: memoryBytes,
      tmux_pane: pane?.id,
      note,
    })),
  };
}

export function psText(jobs: ListedJob[]): string {
  if (jobs.length === 0) return 'no training job of yours is running on this host\n';
  const [heading, ...rows] = table([['pid', 'state', 'step', 'per step', 'ranks', 'gpus'], ...jobs.map(row)], 2);
  const body = jobs.flatMap((job, at) => [
    `${rows[at]}  ${printable(asTyped(job.command))}`,
    ...details(job).map((text) => `  ${printable(text)}`),
  ]);
  return `${[`${heading}  command`, ...body].join('\n')}\n`;
}

function row({ pid, verdict, ranks, gpus }: ListedJob): string[] {
  const { state = '?', step, stepSec, isSteady } = verdict ?? {};
  const speed = stepSec === undefined ? '-' : (isSteady ? '' : '~') + formatDuration(stepSec);
  const used = gpus === undefined ? '?' : gpus.join(',') || '-';
  return [String(pid), state, step === undefined ? '-' : formatCount(step), speed, String(ranks), used];
}

function details({ logs, pane, note }: ListedJob): string[] {
  const found = [...logs, ...(pane ? [`tmux pane ${pane.id}`] : [])];
  return [...(found.length > 0 ? found : ['no logs found']), ...(note ? [note] : [])];
}
