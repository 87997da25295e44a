import { spansWholeJob } from '../analysis/health/stall-timeout.ts';
import type { Liveness } from '../analysis/health/state.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import { mean } from '../analysis/numbers/robust.ts';
import { groupByActivity, oddRank } from '../analysis/spans/rank-activity.ts';
import type { Environment } from '../model/environment.ts';
import type { MergedStacks } from '../model/stacks.ts';
import { formatClock, formatDuration, formatPercent } from '../wording/quantities.ts';
import { activityWords } from '../wording/ranks.ts';
import { pySpyAdvice, stackLines, stackWords } from '../wording/stacks.ts';
import { atPosition } from '../wording/verdict.ts';
import { gpusInUse } from './job-gpus.ts';
import type { Found, Rule } from './rule.ts';

/** Nothing says how long a job's first validation or checkpoint should take. */
const FIRST_SPAN_DOUBT_SEC = 2 * 3600;

export const SEE_STACKS = 'See the whole stacks: trainwatch stacks <logdir>.';

export const stalled: Rule = {
  code: 'stalled',
  judge(facts, liveness, environment) {
    const { step, stepsLeft, openSpan, stacks } = facts;
    const { state, silentSec, gapSec, writer } = liveness;
    if (state === 'idle' && stepsLeft === undefined)
      return 'the logs do not say whether the job had more to do; --total-steps would';
    if (state === 'idle' && gapSec === undefined) return 'the logs do not show how often data should come';
    if (state !== 'stalled') return [];

    const groups = groupByActivity(facts.ranks);
    const inSpan = openSpan && groups.length < 2 && !stacks ? ` in ${openSpan.group.name}` : '';
    const usually = gapSec === undefined ? '' : `, where it came every ${formatDuration(gapSec)}`;
    // Of several ranks, the process that wrote last is seldom the one at fault.
    const isRelevant = writer?.isSuspended || facts.ranks.length < 2;
    const process =
      writer && isRelevant ? `; process ${writer.pid} is ${writer.isSuspended ? 'suspended' : 'still there'}` : '';
    const { nowSec } = environment;
    const words = stacks ? stackWords(stacks, nowSec) : groups.length > 1 ? activityWords(groups, nowSec) : [];
    const where = words.length > 0 ? `: ${words.join('; ')}` : usually;
    const evidence = `no data for ${formatClock(silentSec)}${inSpan}${atPosition(facts)}${where}${process}${spinningWords(liveness, environment)}`;
    const odd = oddRank(groups);
    const blame = stacks
      ? blameFrom(stacks, facts.ranks, nowSec)
      : { rank: odd?.rank, host: odd?.host, action: odd ? pySpyAdvice(odd) : actionOn(liveness, facts.ranks.length) };
    const action = writer?.isSuspended ? `Continue it: kill -CONT ${writer.pid}.` : blame.action;
    return [{ severity: isSure(facts, liveness) ? 'critical' : 'warning', step, ...blame, evidence, action }];
  },
};

function blameFrom(
  stacks: MergedStacks,
  ranks: RuleFacts['ranks'],
  nowSec: number,
): Pick<Found, 'rank' | 'host' | 'location' | 'details' | 'action'> {
  const { groups, missing, culprit } = stacks;
  const group = culprit ? culprit.group : groups.length === 1 && missing.length === 0 ? groups[0] : undefined;
  const silent = culprit && !culprit.group ? ranks.find(({ rank }) => rank === culprit.rank) : undefined;
  const allWait = groups.length > 1 && missing.length === 0 && groups.every(({ waitsIn }) => waitsIn !== undefined);
  const advice = allWait ? 'Check that every rank calls the same collectives in the same order. ' : '';
  return {
    rank: culprit?.rank,
    host: culprit?.host,
    location: group?.location,
    details: stackLines(stacks, nowSec),
    action: silent ? pySpyAdvice(silent) : advice + SEE_STACKS,
  };
}

/** A rank that spins in a collective reads as fully used. */
function spinningWords(liveness: Liveness, environment: Environment): string {
  const gpus = gpusInUse(liveness, environment);
  const busy = typeof gpus === 'string' ? [] : gpus.filter((gpu) => gpu.isJobs && (gpu.utilizationPercent ?? 0) >= 90);
  const shares = busy.flatMap(({ powerWatts, powerLimitWatts }) =>
    powerWatts !== undefined && powerLimitWatts ? powerWatts / powerLimitWatts : [],
  );
  if (shares.length === 0 || shares.length < busy.length) return '';
  const powerShare = mean(shares);
  return powerShare < 0.5
    ? `; its GPUs read busy at ${formatPercent(powerShare)} of their power, as waiting ones do`
    : '';
}

function isSure({ openSpan, stepsLeft }: RuleFacts, { writer, silentSec }: Liveness): boolean {
  if (writer?.isSuspended) return true;
  // A process can go on to other work after its training has ended.
  if (!openSpan) return stepsLeft !== undefined;
  const { group } = openSpan;
  return group.durations.length > 0 || spansWholeJob(group) || silentSec >= FIRST_SPAN_DOUBT_SEC;
}

function actionOn({ writer, isOnThisHost }: Liveness, rankCount: number): string {
  if (!isOnThisHost) return 'See whether the job is still alive.';
  if (!writer) return 'Its processes are still there. See where they wait: trainwatch stacks <logdir>.';
  return rankCount > 1
    ? 'See where each rank waits: trainwatch stacks <logdir>.'
    : `If it is Python, see where it waits: py-spy dump -p ${writer.pid}.`;
}
