// Puts an engine together, for the dashboard's process and for a single frame alike.
import { hostname } from 'node:os';
import { Baseline } from '../engine/baseline.ts';
import { Engine } from '../engine/engine.ts';
import type { LogOptions } from '../engine/logs.ts';
import { Outside } from '../engine/outside.ts';
import type { JobOptions } from '../model/job-options.ts';
import type { OutsideFlags } from './outside-flags.ts';
import { openLogs } from './separate-logs.ts';
import { SlurmLink } from './slurm-link.ts';

export interface EngineSetup {
  logs: LogOptions;
  job: JobOptions;
  baseline?: LogOptions;
  outside: OutsideFlags;
  memoryBytes?: number;
}

export function setUpEngine(setup: EngineSetup): { engine: Engine; slurm?: SlurmLink } {
  const { candidate, baseline } = openLogs(setup.logs, setup.baseline);
  const outside = new Outside(candidate, hostname());
  const engine = new Engine(
    candidate,
    setup.job,
    baseline && new Baseline(baseline, setup.job),
    outside,
    setup.memoryBytes,
  );
  return { engine, slurm: setup.outside.job === undefined ? undefined : new SlurmLink(setup.outside.job, outside) };
}
