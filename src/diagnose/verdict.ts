import { checkpointSchedule } from '../analysis/hardware/checkpoints.ts';
import { type LogHost, livenessOf } from '../analysis/health/state.ts';
import type { JobFacts } from '../analysis/job-facts.ts';
import { withOngoingStall } from '../analysis/spans/wall-split.ts';
import { withMfu } from '../analysis/speed/mfu.ts';
import { quietLocation } from '../analysis/stacks/merge.ts';
import type { Environment } from '../model/environment.ts';
import type { SlurmJob } from '../model/slurm.ts';
import type { Abstention, Severity, Speed, Verdict } from '../model/verdict.ts';
import { withoutSecrets } from '../wording/secrets.ts';
import { inUnit } from '../wording/verdict.ts';
import { checkpointOverhead } from './checkpoint-overhead.ts';
import { crashed, crashedWithoutData } from './crashed.ts';
import { diskFull } from './disk-full.ts';
import { diverging } from './diverging.ts';
import { gcPauses } from './gc-pauses.ts';
import { gpuIdle } from './gpu-idle.ts';
import { gpuLost } from './gpu-lost.ts';
import { gpuMemoryFull } from './gpu-memory-full.ts';
import { gpuThrottled } from './gpu-throttled.ts';
import { hostMemory } from './host-memory.ts';
import { inputBound } from './input-bound.ts';
import { lossSpike } from './loss-spike.ts';
import { memoryGrowth } from './memory-growth.ts';
import { nonFinite } from './non-finite.ts';
import { notLearning } from './not-learning.ts';
import { overfitting } from './overfitting.ts';
import { processGone } from './process-gone.ts';
import { restartLoop } from './restart-loop.ts';
import { resumeJump } from './resume-jump.ts';
import { rewardCollapse } from './reward-collapse.ts';
import type { Rule } from './rule.ts';
import { slowdown } from './slowdown.ts';
import { stalled } from './stalled.ts';
import { straggler } from './straggler.ts';
import { timeLimit } from './time-limit.ts';
import { unaccountedTime } from './unaccounted-time.ts';

/** Among findings of one severity, causes come before their effects. */
const RULES: readonly Rule[] = [
  nonFinite,
  gpuLost,
  crashed,
  stalled,
  restartLoop,
  resumeJump,
  diverging,
  rewardCollapse,
  notLearning,
  hostMemory,
  diskFull,
  timeLimit,
  gcPauses,
  straggler,
  gpuThrottled,
  gpuIdle,
  gpuMemoryFull,
  inputBound,
  unaccountedTime,
  slowdown,
  memoryGrowth,
  checkpointOverhead,
  overfitting,
  lossSpike,
];

const GRAVEST_FIRST: readonly Severity[] = ['critical', 'warning', 'info'];

const WAITING: Verdict = {
  state: 'waiting',
  isQuiet: false,
  restarts: 0,
  throughput: { samplesPerSec: {}, tokensPerSec: {} },
  findings: [],
  abstentions: RULES.map(({ code }) => ({ code, reason: 'there is no data yet' })),
};

/** For a job that has logged nothing, only Slurm can say more than "waiting". */
export function verdictWithoutData(slurm?: SlurmJob): Verdict {
  if (slurm?.status === 'failed') return { ...WAITING, state: 'failed', findings: [crashedWithoutData(slurm)] };
  return slurm?.status === 'completed' ? { ...WAITING, state: 'finished' } : WAITING;
}

export function verdictOn(facts: JobFacts, environment: Environment, logHost: LogHost): Verdict {
  const liveness = livenessOf(facts, environment, logHost);
  const findings = processGone(facts, liveness);
  const abstentions: Abstention[] = [];
  for (const { code, judge } of RULES) {
    const result =
      liveness.state === 'waiting' ? 'the job has yet to go on' : judge(facts, liveness, environment, findings);
    if (typeof result === 'string') abstentions.push({ code, reason: result });
    else
      findings.push(...result.map((found) => ({ code, ...found, evidence: inUnit(found.evidence, facts.stepUnit) })));
  }
  const { state, isQuiet, silentSec } = liveness;
  const { step, totalSteps, stepsLeft, secPerStepAhead, throughput, peakMemoryBytes, stepSplit, wallSplit } = facts;
  const aheadSec = stepsLeft === undefined || secPerStepAhead === undefined ? undefined : stepsLeft * secPerStepAhead;
  const lossPoints = facts.loss?.metric.series.points;
  return {
    state,
    isQuiet,
    quietAt: state === 'running' && facts.stacks ? quietLocation(facts.stacks) : undefined,
    step,
    totalSteps,
    stepUnit: facts.stepUnit,
    etaSec: state === 'finished' ? 0 : state === 'running' ? aheadSec : undefined,
    isEtaProvisional:
      state === 'running' && aheadSec !== undefined ? facts.isBatchGrowing || !facts.speed?.isSteady : undefined,
    dataAgeSec: silentSec,
    restarts: facts.restarts.length,
    speed: facts.speed && speedOf(facts.speed),
    throughput: withMfu(throughput, facts.mfuInputs, environment.nodes),
    loss: lossPoints?.valueAt(lossPoints.length - 1),
    peakMemoryBytes,
    checkpointSec: checkpointSchedule(facts, environment.storage)?.lastSec,
    stepSplit,
    unaccountedSplit: facts.unaccountedSplit,
    wallSplit:
      wallSplit && state === 'stalled' ? withOngoingStall(wallSplit, facts.job.timeSpan, silentSec) : wallSplit,
    findings: findings
      .map(withoutSecrets)
      .sort((a, b) => GRAVEST_FIRST.indexOf(a.severity) - GRAVEST_FIRST.indexOf(b.severity)),
    abstentions,
  };
}

/** Drops the samples and functions, which cannot be sent to the screen's process. */
function speedOf({
  isSteady,
  steadyFromStep,
  changedAtStep,
  steadySteps,
  stepTimeSec,
  stepsPerSample,
  includesValidation,
  origin,
}: Speed): Speed {
  return {
    isSteady,
    steadyFromStep,
    changedAtStep,
    steadySteps,
    stepTimeSec,
    stepsPerSample,
    includesValidation,
    origin,
  };
}
