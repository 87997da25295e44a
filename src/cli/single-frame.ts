import { setTimeout as sleep } from 'node:timers/promises';
import { Baseline } from '../engine/baseline.ts';
import { Engine } from '../engine/engine.ts';
import type { LogOptions } from '../engine/logs.ts';
import { readHost } from '../probes/host.ts';
import { stillFrame } from '../ui/still.ts';
import { INITIAL_VIEW, requestFor } from '../ui/view-state.ts';
import type { ScreenFlags } from './commands/watch.ts';
import { readGpusOnce } from './gpu-watch.ts';
import { jobOptionsOf } from './job-flags.ts';
import { baselineOptionsOf } from './log-flags.ts';
import { print, wantsColor } from './output.ts';
import { readInto, requireData } from './read-logs.ts';
import { openLogs } from './separate-logs.ts';

const GPU_TIMEOUT_MS = 3000;
/** CPU load is a difference between two looks, and systeminformation repeats itself within 200 ms. */
const CPU_INTERVAL_MS = 210;
const UNSIZED = { width: 100, height: 40 };

export async function printFrame(options: LogOptions, flags: ScreenFlags): Promise<void> {
  const { candidate, baseline } = openLogs(options, baselineOptionsOf(flags));
  const job = jobOptionsOf(flags);
  const engine = new Engine(
    await readInto(candidate, options.readsStdin),
    job,
    baseline && new Baseline(baseline, job),
  );
  baseline?.readAll(Date.now() / 1000);
  const host = readHost().then(() => sleep(CPU_INTERVAL_MS));
  engine.hardware.addGpus(await readGpusOnce(GPU_TIMEOUT_MS));
  engine.hardware.addHost(await host.then(readHost));

  const { columns, rows } = process.stdout;
  const size = { width: flags.width ?? (columns || UNSIZED.width), height: flags.height ?? (rows || UNSIZED.height) };
  const nowSec = Date.now() / 1000;
  const snapshot = engine.snapshot(requestFor(INITIAL_VIEW, flags.window, size.height), nowSec);
  await print(stillFrame(snapshot, size, nowSec, wantsColor()));
  requireData(engine.logs);
}
