import { mean, median, sum } from '../analysis/numbers/robust.ts';
import { type ProcessProfile, processProfiles } from '../analysis/spans/rank-profiles.ts';
import type { StepProfile } from '../analysis/spans/step-profile.ts';
import { sampledFunctions, slowFunction, unaccountedSec, unaccountedSplitOf } from '../analysis/spans/unaccounted.ts';
import { SPAN } from '../model/span-names.ts';
import { formatDuration, formatPercent } from '../wording/quantities.ts';
import { rankName } from '../wording/ranks.ts';
import { frameWords } from '../wording/stacks.ts';
import { positionInStepWords } from '../wording/verdict.ts';
import type { Found, Rule } from './rule.ts';
import { whyTooEarly, withoutLongest } from './step-costs.ts';

const LEAST_SHARE = 0.25;
/** Samples miss the last 5 ms of a stretch of pure Python, so a shorter one could be blamed on the line after it. */
const LEAST_SEC = 0.015;
/** Without one of these, the model's own work is among the unaccounted time. */
const NEEDED_PARTS = [SPAN.forward, SPAN.backward];

export const unaccountedTime: Rule = {
  code: 'unaccounted_time',
  judge({ stepProfile, rankGroups, speed }) {
    const ranks = processProfiles(rankGroups, stepProfile);
    const timed = ranks.filter(({ gaps, parts }) => gaps && NEEDED_PARTS.every((name) => parts.has(name)));
    if (timed.length === 0) return "it takes the spans of a step's parts";
    if (timed.some(({ stage }) => stage !== undefined)) return 'pipeline stages wait between their parts by design';
    const tooEarly = whyTooEarly(timed[0]!, speed);
    if (tooEarly) return tooEarly;
    const costs = timed.map((profile) => ({ profile, ...usualCostOf(profile) })).sort((a, b) => b.sec - a.sec);
    const large = costs.filter(({ share, sec }) => share >= LEAST_SHARE && sec >= LEAST_SEC);
    if (large.length === 0) return [];
    const worst = large.find(({ profile }) => sampledFunctions(profile).length > 0);
    if (!worst) return 'the lines between the parts of a step are not sampled';
    const others = costs.filter((cost) => cost !== worst).map(({ sec }) => sec);
    const isAlone = others.length > 0 && median(others) < worst.sec / 2;
    return [findingOn(worst.profile, isAlone)];
  },
};

/** Without garbage collections, which have a rule of their own, and without the longest, which may never come again. */
function usualCostOf(profile: StepProfile): { sec: number; share: number } {
  const secs = unaccountedSec(profile).map((sec, at) => Math.max(0, sec - (profile.gcSec?.[at] ?? 0)));
  return withoutLongest(secs, profile.stepSec);
}

function findingOn(profile: ProcessProfile, isAlone: boolean): Found {
  const secs = unaccountedSec(profile);
  const share = sum(secs) / sum(profile.stepSec);
  const [position] = Object.entries(unaccountedSplitOf(profile, { unaccounted: 1 }) ?? {})
    .filter(([, part]) => part > 0.5)
    .map(([name]) => `, mostly ${positionInStepWords(name)}`);
  const slow = slowFunction(profile);
  const some = sampledFunctions(profile).slice(0, 3);
  const where = slow
    ? `sampled most often at ${frameWords(slow.location)}${slow.inside ? `, inside ${frameWords(slow.inside)}` : ''}`
    : `sampled at ${some.map(({ location }) => frameWords(location)).join(', ')}`;
  const who = isAlone && profile.rank !== undefined ? { rank: profile.rank, host: profile.host } : undefined;
  const cost = `${formatPercent(share)} of a step (${formatDuration(mean(secs))})`;
  return {
    severity: 'warning',
    step: profile.steps[secs.findIndex((sec, at) => sec >= LEAST_SHARE * profile.stepSec[at]!)],
    ...who,
    location: slow?.location,
    evidence: `${cost} is unaccounted${who ? ` on ${rankName(who)}` : ''}${position ?? ''}: ${where}`,
    action: 'Make that code faster, or run it less often.',
  };
}
