// Synchronous ranks all have the same step time. The straggler is the one that waits least, since all wait for it.

import { median, medianError, spread } from '../analysis/numbers/robust.ts';
import type { RankProfile } from '../analysis/spans/rank-profiles.ts';
import { COLLECTIVE } from '../analysis/spans/rank-spans.ts';
import { unaccountedSec } from '../analysis/spans/unaccounted.ts';
import { SPAN } from '../model/span-names.ts';
import { formatDuration, formatPercent } from '../wording/quantities.ts';
import { rankName } from '../wording/ranks.ts';
import type { Found, Rule } from './rule.ts';

const FEWEST_STEPS = 15;
const LEAST_SHARE = 0.1;
const LEAST_SEC = 0.002;
const LEAST_SIGMAS = 5;
/** The other ranks must agree among themselves, which pipeline stages do not. */
const MOST_DISAGREEMENT = 0.35;

/** Where ranks wait: in a collective of their own, in DDP's backward pass, or in both passes under FSDP. */
const WAITING_PARTS: readonly string[][] = [
  [COLLECTIVE],
  [SPAN.backward],
  [SPAN.backward, SPAN.optimizerUpdate],
  [SPAN.forward, SPAN.backward],
];

export const straggler: Rule = {
  code: 'straggler',
  judge({ rankGroups, speed }) {
    if (typeof rankGroups === 'string') return rankGroups;

    const groups = rankGroups.filter((group) => group[0]!.steps.length >= FEWEST_STEPS);
    if (groups.length === 0 || speed?.isSteady === false)
      return `it takes ${FEWEST_STEPS} steps of every rank after the warmup`;
    const found = groups.flatMap((group) => stragglerIn(group) ?? []);
    const hasParts = groups.some((group) => group[0]!.parts.size > 0);
    return found.length > 0 || hasParts
      ? found
      : "ranks that wait for each other have equal step times; it takes the times of a step's parts";
  },
};

interface Odd {
  profile: RankProfile;
  /** How far it is from the others, each step. */
  sec: number;
}

const timesIn = ({ parts }: RankProfile, names: readonly string[]): number[] =>
  names.map((name) => parts.get(name)!).reduce((sums, secs) => sums.map((sec, at) => sec + secs[at]!));

function stragglerIn(group: RankProfile[]): Found | undefined {
  const stepSec = median(group.map((profile) => median(profile.stepSec)));
  const { parts } = group[0]!;
  const oddIn = (names: readonly string[], sign: 1 | -1): Odd | undefined =>
    oddOneOut(group, (profile) => timesIn(profile, names), stepSec, sign);
  const waiting = WAITING_PARTS.filter((names) => names.every((name) => parts.has(name)));
  // Ranks that do not wait for each other, or whose timers leave the wait out, simply differ.
  let odd = oddOneOut(group, (profile) => profile.stepSec, stepSec, 1);
  for (const names of waiting) odd ??= oddIn(names, -1);
  if (waiting.length === 0 && parts.has(SPAN.dataLoading)) odd ??= oddIn([SPAN.dataLoading], 1);
  if (!odd) return undefined;

  const { profile, sec } = odd;
  const others = group.filter((other) => other !== profile);
  const excessOf = (secsOf: (each: RankProfile) => number[]): number =>
    median(secsOf(profile)) - median(others.map((other) => median(secsOf(other))));
  const excessIn = (name: string): number => excessOf((each) => each.parts.get(name)!);
  const cause = [...parts.keys()].find((name) => name !== COLLECTIVE && excessIn(name) >= sec / 2);
  const reasons = [
    {
      what: 'its garbage collection',
      excess: excessOf(({ gcSec }) => gcSec ?? [0]),
      action: 'See what makes that rank collect so much.',
    },
    cause && {
      what: `its ${cause}`,
      excess: excessIn(cause),
      action: cause === SPAN.dataLoading ? "Check that rank's data and storage." : undefined,
    },
    profile.samples && {
      what: 'its unaccounted time',
      excess: excessOf(unaccountedSec),
      action: 'See what that rank alone does between the parts of a step.',
    },
  ];
  const reason = reasons.find((each) => each && each.excess >= sec / 2) || undefined;
  const why = reason ? `; ${reason.what} takes ${formatDuration(reason.excess)} longer` : '';
  const evidence = `${rankName(profile)} is a straggler: it holds the others up by ${formatDuration(sec)} a step (${formatPercent(sec / stepSec)})${why}`;
  const action = reason?.action ?? "Check that rank's GPU and host.";
  return { severity: 'warning', rank: profile.rank, step: profile.steps[0], evidence, action };
}

/** The rank whose usual time is clearly above (`sign` 1) or below (-1) that of all the others. */
function oddOneOut(
  group: RankProfile[],
  timesOf: (profile: RankProfile) => number[],
  stepSec: number,
  sign: 1 | -1,
): Odd | undefined {
  const ranked = group
    .map((profile) => {
      const times = timesOf(profile);
      return { profile, times, usual: median(times) };
    })
    .sort((a, b) => sign * (b.usual - a.usual));
  const [odd, ...others] = ranked as [(typeof ranked)[0], ...typeof ranked];
  const typical = others[others.length >> 1]!;
  const sec = Math.abs(odd.usual - typical.usual);
  const standardError = medianError(Math.hypot(spread(odd.times), spread(typical.times)), odd.times.length);
  const othersAgree = spread(others.map(({ usual }) => usual)) <= MOST_DISAGREEMENT * sec;
  // Half of the ranks apart from the other half is a layout, such as two pipeline stages.
  const isAlone =
    group.length === 2 ||
    others.filter(({ usual }) => Math.abs(usual - odd.usual) < sec / 2).length + 1 < group.length / 2;
  const isClear = sec >= Math.max(LEAST_SHARE * stepSec, LEAST_SEC, LEAST_SIGMAS * standardError);
  return isClear && othersAgree && isAlone ? { profile: odd.profile, sec } : undefined;
}
