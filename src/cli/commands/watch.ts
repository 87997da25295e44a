import { UsageError } from '../exit.ts';
import { type JobFlags, jobOptionsOf } from '../job-flags.ts';
import { baselineOptionsOf, type LogFlags, logOptionsOf } from '../log-flags.ts';
import type { OutsideFlags } from '../outside-flags.ts';

export interface ScreenFlags extends LogFlags, JobFlags, OutsideFlags {
  window: number;
  memory?: number;
  once?: boolean;
  plain?: boolean;
  interval?: number;
  ascii?: boolean;
  bell?: boolean;
  onFinding?: string;
  baseline?: string;
  width?: number;
  height?: number;
}

export const isLive = ({ once, plain }: ScreenFlags): boolean => !once && (plain || process.stdout.isTTY);

export async function watch(paths: string[], flags: ScreenFlags): Promise<void> {
  if (paths.length === 0 && flags.job === undefined)
    throw new UsageError('name a log directory to watch, or try "trainwatch demo" (see --help)');
  const setup = {
    logs: await logOptionsOf(paths, flags),
    job: jobOptionsOf(flags),
    baseline: baselineOptionsOf(flags),
    outside: { job: flags.job, dcgm: flags.dcgm },
    memoryBytes: flags.memory,
  };
  if (!isLive(flags)) await (await import('../single-frame.ts')).printFrame(setup, flags);
  else if (flags.plain || process.env.TERM === 'dumb') (await import('../plain-status.ts')).showPlain(setup, flags);
  else await (await import('../live-screen.ts')).showLive(setup, flags);
}
