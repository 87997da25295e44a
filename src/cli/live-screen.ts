import type { ScreenFlags } from './commands/watch.ts';
import { startEngine } from './engine-link.ts';
import type { EngineSetup } from './engine-setup.ts';
import { EXIT, exitOnError } from './exit.ts';
import { takeTerminal } from './terminal.ts';

export async function showLive(setup: EngineSetup, flags: ScreenFlags): Promise<void> {
  // The engine starts reading while Ink loads.
  const engine = startEngine(setup);
  const terminal = takeTerminal();
  const { Dashboard } = await import('../ui/dashboard.ts');
  const { logdirs } = setup.logs;
  const quit = (): never => process.exit(EXIT.ok);
  const dashboard = new Dashboard({
    terminal,
    logdirs,
    window: flags.window,
    request: engine.request,
    quit,
    fail: exitOnError,
  });
  engine.onAnswer((snapshot) => dashboard.hear(snapshot));
  process.stdout.on('resize', () => dashboard.redraw());
  process.on('SIGCONT', () => dashboard.redraw());
  dashboard.redraw();
}
