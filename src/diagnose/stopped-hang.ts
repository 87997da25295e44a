// A job that stood still until it was stopped from outside. The signal's own traceback may be of a rank that only waited.
import type { Failure } from '../analysis/failure/root-cause.ts';
import type { Liveness } from '../analysis/health/state.ts';
import type { RuleFacts } from '../analysis/job-facts.ts';
import type { StackGroup } from '../model/stacks.ts';
import { formatClock } from '../wording/quantities.ts';
import { placeWords, stackLines } from '../wording/stacks.ts';
import { atPosition } from '../wording/verdict.ts';
import { quoteOf } from './failure-words.ts';
import type { Found } from './rule.ts';
import { SEE_STACKS } from './stalled.ts';

/** `found` is the finding on the stop alone. */
export function withHangBeforeStop(
  found: Found,
  { cause }: Failure,
  facts: RuleFacts,
  { silentSec, limitSec }: Liveness,
  nowSec: number,
): Found {
  const { stacks, outcome, ranks } = facts;
  const { name, role } = cause.signature;
  const isAskedFor = role === 'stop';
  // A launcher that gets a signal ends its ranks, and may leave no more than its exit code.
  const mayBeStop = role === 'echo' || ['time limit', 'preempted', 'killed'].includes(name);
  if (!stacks || !(isAskedFor || mayBeStop)) return found;
  const { groups, missing, culprit } = stacks;
  const [first] = groups as [StackGroup];
  // Ranks that only wait may be waiting for one that is at work.
  if (missing.length > 0 && first.waitsIn !== undefined) return found;

  const endSec = Math.max(nowSec - silentSec, outcome?.endedSec ?? -Infinity);
  const stillSec = endSec - (first.sinceSec ?? endSec);
  const isHang = stillSec > limitSec;
  if (!isHang && (!isAskedFor || missing.length > 0)) return found;

  // A rank that waited may withdraw its stack as it ends.
  const isOnlyBusy = first.waitsIn === undefined && groups.slice(1).every(({ waitsIn }) => waitsIn !== undefined);
  const group = culprit?.group ?? (isOnlyBusy || groups.length === 1 ? first : undefined);
  const rank = ranks.length > 1 && group?.ranks.length === 1 ? group.ranks[0] : undefined;
  const who = rank === undefined ? 'the job' : `rank ${rank}`;
  const where = group ? ` at ${placeWords(group)}` : '';
  const time = stillSec >= 1 ? ` for ${formatClock(stillSec)}` : '';
  const stop = `${rank === undefined ? 'and' : 'and the job'} was then stopped: ${quoteOf(cause)}`;
  return {
    ...found,
    rank,
    host: rank === undefined ? undefined : group?.host,
    location: group?.location,
    evidence: `${who} had ${isHang ? 'hung' : 'stood still'}${where}${time}${atPosition(facts)}, ${stop}`,
    action: isHang && name !== 'killed' ? SEE_STACKS : `${SEE_STACKS} ${found.action}`,
    details: [...stackLines(stacks, endSec), '', ...(found.details ?? [])],
  };
}
