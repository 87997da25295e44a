import { UsageError } from '../exit.ts';
import type { JobFlags } from '../job-flags.ts';
import { type LogFlags, logOptionsOf } from '../log-flags.ts';

export interface ScreenFlags extends LogFlags, JobFlags {
  window: number;
  once?: boolean;
  baseline?: string;
  width?: number;
  height?: number;
}

export const isLive = ({ once }: ScreenFlags): boolean => !once && process.stdout.isTTY && process.env.TERM !== 'dumb';

export async function watch(paths: string[], flags: ScreenFlags): Promise<void> {
  if (paths.length === 0) throw new UsageError('name a log directory to watch, or try "trainwatch demo" (see --help)');
  const options = await logOptionsOf(paths, flags);
  if (isLive(flags)) await (await import('../live-screen.ts')).showLive(options, flags);
  else await (await import('../single-frame.ts')).printFrame(options, flags);
}
