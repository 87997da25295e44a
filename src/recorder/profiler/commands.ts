// A phase's start and end travel in line with the trace's events, marked by a tab, which JSON always escapes.
import type { ProcessSample } from './phase-usage.ts';

export interface PhaseCommand {
  id: number;
  /** Taken by the job's thread, at the very moment. */
  sample: ProcessSample;
  /** Missing at the end. */
  start?: { tag: string; intervalSec: number };
}

export const phaseCommandLine = (command: PhaseCommand): string => `\t${JSON.stringify(command)}\n`;

export const replacePhaseCommands = (lines: string, linesFor: (command: PhaseCommand) => string): string =>
  lines.replace(/\t([^\n]*)\n/g, (_, json: string) => linesFor(JSON.parse(json)));
