import { stageOf } from '../analysis/failure/after-the-end.ts';
import type { Failure } from '../analysis/failure/root-cause.ts';
import { slurmOutcome } from '../analysis/health/outcome.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { hasTrainRuntime } from '../analysis/metrics/metric.ts';
import { culpritOfTimeOut } from '../analysis/stacks/time-out.ts';
import type { SlurmJob } from '../model/slurm.ts';
import type { MergedStacks } from '../model/stacks.ts';
import type { Finding } from '../model/verdict.ts';
import { placeWords, stackLines } from '../wording/stacks.ts';
import { atPosition } from '../wording/verdict.ts';
import { RESUME_IF_SAVED, resumeAdvice } from './checkpoint-advice.ts';
import { adviceOn } from './failure-advice.ts';
import { failureDetails, failureSentence } from './failure-words.ts';
import type { Found, Rule } from './rule.ts';
import { withHangBeforeStop } from './stopped-hang.ts';

/** A tracker's "finished" is doubted below this share of the total. */
const FAR_SHORT_SHARE = 0.9;

export function crashedWithoutData(slurm: SlurmJob): Finding {
  return { code: 'crashed', ...findingOn(slurmOutcome(slurm)!.failure!, 'critical', ' before it logged a step') };
}

export const crashed: Rule = {
  code: 'crashed',
  judge(facts, liveness, { nowSec, storage }) {
    const { state, outcome } = liveness;
    const { step } = facts;
    const { failure, stray } = outcome ?? {};
    const at = atPosition(facts);
    const isOver = facts.stepsLeft === 0 || outcome?.state === 'finished';

    if (failure && state === 'failed') {
      const when = isOver && stageOf(failure) === 'save' ? ' while saving after its last step' : at;
      const found = withStacks(failure, facts.stacks, when, resumeAdvice(facts, storage));
      return [{ ...withHangBeforeStop(found, failure, facts, liveness, nowSec), step }];
    }
    if (failure && state === 'finished') {
      // NCCL's errors after a clean end are those of its teardown.
      const isHarmless =
        stageOf(failure) === 'teardown' || (outcome?.state === 'finished' && failure.wait !== undefined);
      return isHarmless ? [] : [{ ...findingOn(failure, 'warning', ' after its last step'), step }];
    }
    if (failure)
      return [doubted(failure, `${failure.cause.file} ends in an error that the job may have outlived`, step)];
    if (stray) return [doubted(stray, `${stray.cause.file} ends in an error that may be another program's`, step)];
    if (state === 'idle') return 'the logs do not say how the job ended';
    if (!outcome?.traits?.finishesOnError || !endedFarShort(facts)) return [];
    return [
      { severity: 'warning', step, evidence: `the job ended${at} without saying why`, action: 'See its console log.' },
    ];
  },
};

function findingOn(failure: Failure, severity: Found['severity'], when: string, resume = RESUME_IF_SAVED): Found {
  const { cause, rank, host, wait } = failure;
  return {
    severity,
    rank,
    host,
    cause: cause.signature.cause,
    // A time-out's traceback is that of a rank which only waited.
    location: wait ? undefined : cause.location,
    loggedAt: { file: cause.file, line: cause.incident.line },
    evidence: failureSentence(failure, when),
    action: adviceOn(failure, resume),
    details: failureDetails(failure),
  };
}

/** In a time-out, the stacks recorded during the hang say who was waited for, and where. */
function withStacks(failure: Failure, stacks: MergedStacks | undefined, when: string, resume: string): Found {
  if (!failure.wait || !stacks) return findingOn(failure, 'critical', when, resume);
  const { rank, host, group } = culpritOfTimeOut(failure, stacks) ?? {};
  const wait = { ...failure.wait, culprit: rank, basis: 'counters' as const };
  const found = findingOn(group ? { ...failure, rank, host, wait } : failure, 'critical', when, resume);
  return {
    ...found,
    location: group?.location,
    evidence: group ? `${found.evidence}; rank ${rank} was at ${placeWords(group)}` : found.evidence,
    details: [...stackLines(stacks), '', ...(found.details ?? [])],
  };
}

function doubted(failure: Failure, doubt: string, step: number | undefined): Found {
  const { cause } = failure;
  const line = cause.incident.line === undefined ? '' : `, line ${cause.incident.line}`;
  return {
    ...findingOn(failure, 'warning', ''),
    step,
    evidence: `${doubt}: ${cause.text.slice(0, 200)}`,
    action: `See ${cause.file}${line}.`,
  };
}

function endedFarShort({ step = 0, totalSteps = 0, stepsLeft = 0, loggingInterval = 1, metrics }: RuleFacts): boolean {
  return stepsLeft >= loggingInterval && step < FAR_SHORT_SHARE * totalSteps && !hasTrainRuntime(metrics);
}
