// How each attempt began and ended.
import type { JobFacts } from '../../analysis/job-facts.ts';
import type { Attempt } from '../../analysis/timeline/attempts.ts';
import type { Death } from '../../analysis/timeline/deaths.ts';
import { type RestartCost, restartCost } from '../../analysis/timeline/restart-cost.ts';
import { finalHangSec } from '../../analysis/timeline/stalls.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import type { JobState, Verdict } from '../../model/verdict.ts';
import { formatClock, formatCount, plural } from '../../wording/quantities.ts';
import { maskSecrets } from '../../wording/secrets.ts';
import { failureSentence } from '../failure-words.ts';

const ENDINGS: Partial<Record<JobState, string>> = {
  finished: 'finished',
  failed: 'ended in failure',
  idle: 'the logs end, and do not say how the job did',
};

export function startEvents(facts: JobFacts, attempts: readonly Attempt[], deaths: readonly Death[]): TimelineEvent[] {
  const { loggingInterval, stepUnit = 'step' } = facts;
  if (!facts.job.runs.some((run) => run.hasData)) return [];
  return attempts.map((own, attempt): TimelineEvent => {
    const event = { kind: 'started', attempt, wallSec: own.startSec, step: own.firstStep } as const;
    const before = attempts[attempt - 1];
    if (!before) return { ...event, message: 'started' };
    if (own.isRerun) {
      const reached = before.lastStep === undefined ? '' : `, after ${stepUnit} ${formatCount(before.lastStep)}`;
      return { ...event, message: `started again from the beginning${reached}` };
    }
    const cost = restartCost(before, own, facts.attemptSpeeds.at(-1) ?? facts.speed, loggingInterval);
    const isExplained = deaths.some((death) => death.endsAttempt && death.attempt === attempt - 1);
    const stop =
      isExplained || before.lastStep === undefined
        ? ''
        : ` after a stop at ${stepUnit} ${formatCount(before.lastStep)}`;
    const lostSec = cost.waitSec === undefined ? undefined : cost.waitSec + (cost.startUpSec ?? 0) + cost.redoneSec;
    return { ...event, lostSec, message: `restarted${stop}${costWords(cost, stepUnit)}` };
  });
}

function costWords({ waitSec = 0, startUpSec = 0, redoneSteps }: RestartCost, unit: string): string {
  const parts = [
    waitSec >= 1 && `${formatClock(waitSec)} between attempts`,
    startUpSec >= 1 && `${formatClock(startUpSec)} of start-up`,
    redoneSteps > 0 && `${plural(redoneSteps, unit)} to redo`,
  ].filter(Boolean);
  return parts.length > 0 ? `: ${parts.join(', ')}` : '';
}

export function deathEvents(attempts: readonly Attempt[], deaths: readonly Death[]): TimelineEvent[] {
  return deaths.map(({ failure, attempt, endsAttempt, step, wallSec }) => ({
    kind: 'finding',
    code: 'crashed',
    severity: 'critical',
    cause: failure.cause.signature.cause,
    rank: failure.rank,
    attempt,
    step: step ?? (endsAttempt ? attempts[attempt]!.lastStep : undefined),
    wallSec: wallSec ?? (endsAttempt ? attempts[attempt]!.endSec : undefined),
    message: maskSecrets(failureSentence(failure, '')),
  }));
}

/** An attempt that hung until a time-out or a scheduler ended it. */
export function hangEvents(facts: JobFacts, attempts: readonly Attempt[], { state }: Verdict): TimelineEvent[] {
  return attempts.slice(0, state === 'failed' ? undefined : -1).flatMap((own, attempt): TimelineEvent | [] => {
    const lostSec = finalHangSec(own, facts, facts.attemptSpeeds.at(-1));
    if (lostSec === 0) return [];
    const message = `took no step in its last ${formatClock(lostSec)}`;
    const place = { attempt, step: own.lastStep, wallSec: own.lastStepSec };
    return { ...place, kind: 'finding', code: 'stalled', severity: 'warning', message, lostSec };
  });
}

export function endEvent(attempts: readonly Attempt[], { state, step }: Verdict): TimelineEvent[] {
  const message = ENDINGS[state];
  const attempt = attempts.length - 1;
  return message ? [{ kind: 'ended', attempt, step, wallSec: attempts[attempt]!.endSec, message }] : [];
}
