import type { ScreenFlags } from './commands/watch.ts';
import { startEngine } from './engine-link.ts';
import { EXIT, exitOnError } from './exit.ts';
import { takeTerminal } from './terminal.ts';

export async function showLive(logdirs: string[], { window }: ScreenFlags): Promise<void> {
  // The engine starts reading while Ink loads.
  const engine = startEngine({ logdirs });
  const terminal = takeTerminal();
  const { Dashboard } = await import('../ui/dashboard.ts');
  const quit = (): never => process.exit(EXIT.ok);
  const dashboard = new Dashboard({ terminal, logdirs, window, request: engine.request, quit, fail: exitOnError });
  engine.onAnswer((snapshot) => dashboard.hear(snapshot));
  process.stdout.on('resize', () => dashboard.redraw());
  process.on('SIGCONT', () => dashboard.redraw());
  dashboard.redraw();
}
