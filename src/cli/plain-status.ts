import { findingLine, PlainStatus } from '../ui/plain.ts';
import { suitedTo } from '../ui/text/abilities.ts';
import { initialView, requestFor } from '../ui/view/state.ts';
import { alertsFor } from './alerts.ts';
import type { ScreenFlags } from './commands/watch.ts';
import { startEngine } from './engine-link.ts';
import type { EngineSetup } from './engine-setup.ts';
import { warn } from './exit.ts';
import { abilitiesOf } from './output.ts';
import { exitOnSignals } from './terminal.ts';

export function showPlain(setup: EngineSetup, flags: ScreenFlags): void {
  const engine = startEngine(setup);
  exitOnSignals();
  const abilities = abilitiesOf(flags);
  const status = new PlainStatus(flags.interval);
  const alerts = alertsFor(flags, warn);
  engine.onAnswer((snapshot) => {
    const nowSec = Date.now() / 1000;
    const lines = [
      status.lineFor(snapshot, nowSec),
      ...alerts.hear(snapshot).map((finding) => findingLine(finding, nowSec)),
    ];
    for (const line of lines) if (line) process.stdout.write(`${suitedTo(abilities, line)}\n`);
  });
  engine.request({ ...requestFor(initialView(flags.window), 0), serial: 0 });
}
