// The engine's side of `check`: judges a job until the answer is final or the time is up.

import { setTimeout as sleep } from 'node:timers/promises';
import { Engine, type EngineSetup } from '../../engine/engine.ts';
import { checkView } from '../../engine/views/check.ts';
import { isUnderWay } from '../../model/verdict.ts';
import { readGpus, watchMachine } from '../../probes/machine-watch.ts';
import type { CheckResult } from '../../report/check-document.ts';
import { UsageError, warn } from '../exit.ts';
import {
  requireLogdirs,
  requireSide,
  requireSlurmJob,
  warnOfProblems,
  warnOfUnknownTags,
  warnOfUnmatchedPatterns,
} from '../read-logs.ts';
import type { CheckProgress, CheckRequest } from './protocol.ts';

const POLL_MS = 250;
const GPU_TIMEOUT_MS = 3000;

const nowSec = (): number => Date.now() / 1000;

/** The time that is left, which the command's own process enforces should this one block. */
class Deadline {
  private endMs: number;

  constructor(
    timeoutSec: number,
    private readonly report: (progress: CheckProgress) => void,
  ) {
    this.endMs = performance.now() + 1000 * timeoutSec;
    this.announce();
  }

  get hasPassed(): boolean {
    return performance.now() >= this.endMs;
  }

  /** With `leastMs`, what comes next may take that long even if less is left. */
  announce(sofar?: CheckResult, leastMs = 0): void {
    this.report({ type: 'checking', leftSec: Math.max(leastMs, this.endMs - performance.now()) / 1000, sofar });
  }

  /** Waits for a moment that does not count. */
  async pause(): Promise<void> {
    this.endMs += POLL_MS;
    await sleep(POLL_MS);
    this.announce();
  }
}

export async function runCheck(
  setup: EngineSetup,
  request: CheckRequest,
  report: (progress: CheckProgress) => void,
): Promise<CheckResult> {
  const deadline = new Deadline(request.timeoutSec, report);
  const engine = Engine.open(setup);
  const { logs, baseline } = engine;
  const { slurm } = engine.environment;
  await requireSlurmJob(engine);
  const waits = request.demands.steadySteps !== undefined || slurm?.isQueued === true || slurm?.isEnding === true;

  const pipe = logs.readsStdin ? engine.readPipe(process.stdin) : undefined;
  // The job that writes to the pipe would die with us, so it gets all the time that it needs.
  while (!waits && logs.isPiped) await Promise.race([pipe, deadline.pause()]);
  engine.readAll(nowSec());
  if (baseline) requireSide(baseline);
  if (!waits && !slurm) requireLogdirs(logs);

  const result = await judgeUntilFinal(engine, request, deadline, waits);
  if (!waits && result.job === undefined && logs.jobs.length > 0)
    throw new UsageError(`no run matches ${setup.runs?.join(' or ')}`);
  warnOfUnknownTags(engine);
  warnOfUnmatchedPatterns(logs);
  if (request.warnsOfProblems) warnOfProblems(logs);
  if (baseline) warnOfProblems(baseline.logs, setup.baseline?.logdirs[0]);
  if (slurm?.answer.failure) warn(`--job: ${slurm.answer.failure}`);
  return result;
}

async function judgeUntilFinal(
  engine: Engine,
  { demands, announcesWait }: CheckRequest,
  deadline: Deadline,
  waits: boolean,
): Promise<CheckResult> {
  const { logs, options } = engine;
  const { machines, slurm } = engine.environment;
  let hasReadGpus = false;
  for (let turn = 0; ; turn++) {
    let result = checkView(engine, demands, nowSec());
    if (!hasReadGpus && usesReadableGpus(engine, result)) {
      deadline.announce(result, GPU_TIMEOUT_MS);
      for (const reading of await readGpus(GPU_TIMEOUT_MS, options.dcgmUrl)) machines.addGpus(reading, nowSec());
      if (waits) watchMachine(machines, options.dcgmUrl);
      hasReadGpus = true;
      result = checkView(engine, demands, nowSec());
    }
    if (!waits) return result;

    const isQueued = slurm?.isQueued ?? false;
    void slurm?.refresh();
    const hasNoMore =
      logs.tails.length === 0 && !logs.isPiped && !slurm && (!logs.runningJob || logs.runningJob.hasEnded);
    const hasEnded = result.slurm?.status === 'completed' || result.slurm?.status === 'failed';
    const isFinal = hasEnded || (result.isFinal && (!slurm || (slurm.isCurrent && !slurm.isEnding)));
    if (!isQueued && (isFinal || hasNoMore || deadline.hasPassed)) return result;

    const slurmWait = isQueued ? 'Slurm to start the job' : slurm?.isEnding && 'Slurm to say how the job ended';
    if (turn === 0 && announcesWait) warn(`waiting for ${slurmWait || `${demands.steadySteps} steady steps`}`);
    deadline.announce(result);
    engine.lookAtProcesses(nowSec());
    // Time in Slurm's queue does not count.
    await (isQueued ? deadline.pause() : sleep(POLL_MS));
    engine.readAll(nowSec());
  }
}

function usesReadableGpus(engine: Engine, { verdict: { state } }: CheckResult): boolean {
  const job = isUnderWay(state) ? engine.chooseJob(nowSec()) : undefined;
  return job !== undefined && (engine.options.dcgmUrl !== undefined || engine.environment.machines.runsHere(job));
}
