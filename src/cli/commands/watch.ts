import { UsageError } from '../exit.ts';

export interface ScreenFlags {
  window: number;
  once?: boolean;
  width?: number;
  height?: number;
}

export const isLive = ({ once }: ScreenFlags): boolean => !once && process.stdout.isTTY && process.env.TERM !== 'dumb';

export async function watch(logdirs: string[], flags: ScreenFlags): Promise<void> {
  if (logdirs.length === 0 || logdirs.includes('')) {
    throw new UsageError('name a log directory to watch, or try "trainwatch demo" (see --help)');
  }
  if (isLive(flags)) await (await import('../live-screen.ts')).showLive(logdirs, flags);
  else await (await import('../single-frame.ts')).printFrame(logdirs, flags);
}
