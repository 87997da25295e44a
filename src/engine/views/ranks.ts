import type { JobFacts } from '../../analysis/job-facts.ts';
import { groupByActivity } from '../../analysis/spans/rank-activity.ts';
import type { SpanByRank } from '../../analysis/spans/rank-states.ts';
import { listAround } from '../../model/list.ts';
import type { RankState, SpanAcrossRanks } from '../../model/ranks.ts';
import type { RanksView } from '../../model/snapshot.ts';
import type { Verdict } from '../../model/verdict.ts';
import { isHalted } from '../../model/verdict.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import { placeWords } from '../../wording/stacks.ts';

/** The heat map's top is at least this share of a step, so that plain noise stays flat. */
const LEAST_SCALE_SHARE = 0.1;
const MOST_SPANS = 40;

const gapSec = ({ worstSec, medianSec }: SpanAcrossRanks): number => worstSec - medianSec;

/** Every rank of a crashed job ends in an error, but only one caused it. No rank's clock runs on. */
function afterCrash(state: RankState, culprit: number | undefined): RankState {
  const { rank, activity, sinceSec } = state;
  if (rank === culprit) return { ...state, activity: 'failed first', sinceSec: undefined };
  if (culprit !== undefined && activity !== 'finished')
    return { ...state, activity: `stopped after rank ${culprit}`, sinceSec: undefined };
  return sinceSec === undefined ? state : { ...state, activity: `stopped in ${activity}`, sinceSec: undefined };
}

export function ranksView(
  { ranks: states, rankSpans, speed, stacks, outcome }: JobFacts,
  { state, findings }: Verdict,
  { cursors, rows }: ViewRequest,
): RanksView | undefined {
  if (states.length < 2) return undefined;
  const blame = findings.find(({ rank, severity }) => rank !== undefined && severity !== 'info');
  const crashed = findings.find(({ code }) => code === 'crashed')?.rank;
  const ranks = state === 'failed' ? states.map((each) => afterCrash(each, crashed)) : states;
  const ofEveryStep = rankSpans.filter(({ isOfEveryStep }) => isOfEveryStep);
  const mostUneven = (ofEveryStep.length > 0 ? ofEveryStep : rankSpans).toSorted((a, b) => gapSec(b) - gapSec(a))[0];
  const scaleSec =
    mostUneven && Math.max(gapSec(mostUneven), LEAST_SCALE_SHARE * (speed?.stepTimeSec.mean ?? mostUneven.medianSec));
  const live = outcome?.state ? undefined : stacks;
  const placeOf = (rank: number): string | undefined => {
    const group = live?.groups.find((each) => each.ranks.includes(rank));
    return group && placeWords(group);
  };
  const withoutRanks = ({ byRank: _, ...span }: SpanByRank): SpanAcrossRanks => span;
  return {
    ...listAround(
      ranks,
      cursors.ranks,
      rows,
      ({ rank }) => String(rank),
      (state) => ({ ...state, place: placeOf(state.rank), unevenSpanSec: mostUneven?.byRank.get(state.rank) }),
    ),
    culprit: blame && { rank: blame.rank!, severity: blame.severity },
    isHalted: isHalted(state),
    groups: groupByActivity(ranks),
    stacks: live && { ...live, groups: live.groups.map((group) => ({ ...group, frames: group.frames.slice(0, 1) })) },
    spans: rankSpans.slice(0, MOST_SPANS).map(withoutRanks),
    mostUneven: mostUneven && withoutRanks(mostUneven),
    heat: Float32Array.from(ranks, ({ rank }) =>
      mostUneven ? Math.max(0, (mostUneven.byRank.get(rank)! - mostUneven.medianSec) / scaleSec!) : Number.NaN,
    ),
    numbers: Int32Array.from(ranks, ({ rank }) => rank),
  };
}
