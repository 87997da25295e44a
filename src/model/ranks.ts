// What each rank of a job is doing, and how that is put in words.
import { formatClock, formatCount } from './quantities.ts';

export interface RankState {
  rank: number;
  /** Its node. */
  host?: string;
  step?: number;
  /** Its innermost open span, or how it ended. */
  activity: string;
  /** When that span began, by this host's clock. */
  sinceSec?: number;
}

export const BETWEEN_SPANS = 'between spans';
export const NO_TRACE = 'without a trace';

/** One span's usual duration, across ranks. */
export interface SpanAcrossRanks {
  name: string;
  medianSec: number;
  worstSec: number;
  worstRank: number;
  /** Whether it is a part of every step, and so can hold the others up every step. */
  isOfEveryStep: boolean;
}

export interface ActivityGroup {
  count: number;
  /** Its member that has been at it longest. */
  first: RankState;
}

/** The largest group first. Empty for a job of one rank. */
export function groupByActivity(ranks: readonly RankState[]): ActivityGroup[] {
  const groups = new Map<string, ActivityGroup>();
  for (const state of ranks.length > 1 ? ranks : []) {
    const group = groups.get(state.activity) ?? { count: 0, first: state };
    group.count++;
    if (state.sinceSec! < group.first.sinceSec!) group.first = state;
    groups.set(state.activity, group);
  }
  return [...groups.values()].sort((a, b) => b.count - a.count || waitsForOthers(b) - waitsForOthers(a));
}

const waitsForOthers = ({ first }: ActivityGroup): number =>
  Number(/backward|reduce|gather|barrier|sync/i.test(first.activity));

/** The rank that is alone in what it does, while the others agree or wait. */
export function oddRank(groups: readonly ActivityGroup[]): RankState | undefined {
  const [most, least] = [groups[0], groups.at(-1)];
  const isOutnumbered = groups.length > 1 && (most!.count > 1 || waitsForOthers(most!) > waitsForOthers(least!));
  return isOutnumbered && least!.count === 1 && (groups.length === 2 || groups.at(-2)!.count > 1)
    ? least!.first
    : undefined;
}

const MOST_GROUPS = 4;

export const rankName = ({ rank, host }: Pick<RankState, 'rank' | 'host'>): string =>
  `rank ${rank}${host === undefined ? '' : ` (${host})`}`;

/** Such as "1,023 in model_backward" and "rank 517 (n64) in data_loading for 4m 02s". The rarest are never left out. */
export function activityWords(groups: readonly ActivityGroup[], nowSec: number): string[] {
  const kept = groups.length > MOST_GROUPS ? [groups[0]!, ...groups.slice(1 - MOST_GROUPS)] : groups;
  return kept.map(({ count, first }, at) => {
    const doing = first.sinceSec === undefined ? first.activity : `in ${first.activity}`;
    const sec = nowSec - (first.sinceSec ?? nowSec);
    if (count === 1) return `${rankName(first)} ${doing}${sec >= 2 && at > 0 ? ` for ${formatClock(sec)}` : ''}`;
    return `${formatCount(count)} ${doing}`;
  });
}
