// Where the time went over the job's whole life.

import { isInferName } from '../../conventions/phase.ts';
import { standardSpan } from '../../conventions/spans.ts';
import type { Split } from '../../model/verdict.ts';
import { isDate } from '../../store/arrivals.ts';
import type { SpanGroup } from '../../store/span-group.ts';
import { outcomeOf } from '../health/outcome.ts';
import type { JobOutline } from '../job-facts.ts';
import type { TimeSpan } from '../jobs/time-span.ts';
import { intervalOf } from '../metrics/metric.ts';
import { smallest, sum } from '../numbers/robust.ts';
import type { AttemptSpeed } from '../speed/attempt-speed.ts';
import { pausesOf } from '../speed/attempt-speed.ts';
import type { StepTimes } from '../speed/samples.ts';
import { attemptsOf } from '../timeline/attempts.ts';
import { restartCost } from '../timeline/restart-cost.ts';
import { finalHangSec, secondsOf, stallsOf } from '../timeline/stalls.ts';
import { checkpointSaves, outermost } from './breaks.ts';
import { elapsedSec } from './open-spans.ts';
import type { RankSpans } from './rank-spans.ts';

/** `speeds` are of each attempt, oldest first. Pauses that are no stalls and that no span or metric explains are `other`. */
export function wallSplitOf(outline: JobOutline, speeds: AttemptSpeed[], totalSteps?: number): Split | undefined {
  const { job, spans, axis, wallTimes: wall } = outline;
  const { isDated, startSec, dataEndSec } = job.timeSpan;
  const lastSpeed = speeds.at(-1);
  if (!isDated || !wall || wall.points.length < 2 || !isDate(wall.points.wallAt(0)) || !lastSpeed) return undefined;
  const traced = spans?.hasTrace ? spans : undefined;
  const pauses = speeds.flatMap(pausesOf);
  const pauseSec = (isValidation: boolean): number =>
    sum(pauses.filter((pause) => pause.isValidation === isValidation).map(({ sec }) => sec));
  const spanSec = (groups: SpanGroup[] = []): number | undefined =>
    groups.length > 0 ? sum(groups.map(elapsedSec)) : undefined;
  const tracedValidation = spanSec(traced && outermost(traced.root, (name) => isInferName(name)));
  // Where every interval holds an evaluation, nothing shows how much of it was training.
  if (tracedValidation === undefined && speeds.some(({ includesValidation }) => includesValidation)) return undefined;
  const validation = tracedValidation ?? pauseSec(true);
  const checkpoints = spanSec(traced && checkpointSaves(traced));

  const attempts = attemptsOf(outline, axis?.series.restarts ?? [], totalSteps);
  const interval = (axis && intervalOf(axis.series.points)) ?? 1;
  const costs = attempts.slice(1).map((after, at) => restartCost(attempts[at]!, after, lastSpeed, interval));
  const hangs = attempts.map((attempt) => finalHangSec(attempt, outline, lastSpeed));
  // A job that finishes can rightly work on after its last step.
  const lastHangSec = hangs.at(-1)! > 0 && outcomeOf(job)?.state === 'failed' ? hangs.at(-1)! : 0;
  const stalls = stallsOf(outline, speeds);
  const lost = {
    startup:
      Math.max(0, firstStepSec(wall, traced) - startSec) +
      sum(speeds.map(({ warmupExcessSec }) => warmupExcessSec)) +
      sum(costs.map(({ startUpSec = 0 }) => startUpSec)),
    validation,
    ...(checkpoints !== undefined && { checkpoints }),
    redone: sum(costs.map(({ redoneSec }) => redoneSec)),
    stalled: secondsOf(stalls.filter(({ isRestart }) => !isRestart)) + sum(hangs.slice(0, -1)) + lastHangSec,
    between_attempts:
      secondsOf(stalls.filter(({ isRestart }) => isRestart)) + sum(costs.map(({ waitSec = 0 }) => waitSec)),
    other: Math.max(0, pauseSec(true) + pauseSec(false) - validation - (checkpoints ?? 0) - secondsOf(stalls)),
  };
  const totalSec = Math.max(dataEndSec, lastHangSec > 0 ? attempts.at(-1)!.endSec! : -Infinity) - startSec;
  const training = totalSec - sum(Object.values(lost));
  if (!Number.isFinite(training) || training <= 0) return undefined;
  return scaled({ training, ...lost }, 1 / totalSec);
}

/** For a job that is stalled now, whose logs cover only the time until `silentSec` ago. */
export function withOngoingStall(split: Split, { startSec, dataEndSec }: TimeSpan, silentSec: number): Split {
  const loggedShare = (dataEndSec - startSec) / (dataEndSec - startSec + silentSec);
  const shares = scaled(split, loggedShare);
  return { ...shares, stalled: (shares.stalled ?? 0) + 1 - loggedShare };
}

const scaled = (split: Split, factor: number): Split =>
  Object.fromEntries(Object.entries(split).map(([name, amount]) => [name, amount * factor]));

function firstStepSec({ points }: StepTimes, traced: RankSpans | undefined): number {
  const firstSample = points.wallAt(0) - points.valueAt(0) * (points.stepAt(1) - points.stepAt(0) || 1);
  const loops = traced
    ? outermost(traced.root, (name) => standardSpan(name) === 'training_loop' || name === traced.step?.name)
    : [];
  return smallest([firstSample, ...loops.flatMap(({ nodes }) => nodes.map((node) => node.firstStartSec))]);
}
