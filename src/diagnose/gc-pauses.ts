// Synchronous ranks all wait for whichever is collecting, so pauses that are small on each rank can add up.

import { largest, mean, quantile, sum } from '../analysis/numbers/robust.ts';
import { type ProcessProfile, processProfiles } from '../analysis/spans/rank-profiles.ts';
import type { StepProfile } from '../analysis/spans/step-profile.ts';
import { formatDuration, formatPercent } from '../wording/quantities.ts';
import { rankName } from '../wording/ranks.ts';
import type { Found, Rule } from './rule.ts';
import { whyTooEarly, withoutLongest } from './step-costs.ts';

const LEAST_SHARE = 0.05;
const LEAST_SEC = 0.002;
const FEWEST_CLEAN_STEPS = 5;
/** Ranks collect at different steps if all together cost this many times as much as the worst one alone. */
const LEAST_SCATTER = 1.5;

export const gcPauses: Rule = {
  code: 'gc_pauses',
  judge({ stepProfile, rankGroups, speed }) {
    const ranks = processProfiles(rankGroups, stepProfile);
    if (!ranks.some(({ gcSec }) => gcSec)) return 'no garbage collections are recorded';
    const tooEarly = whyTooEarly(ranks[0]!, speed);
    if (tooEarly) return tooEarly;
    const { steps, stepSec } = ranks[0]!;
    const costs = ranks.map(costPerStep);
    const delays = steps.map((_, at) => largest(costs.map((cost) => cost[at] ?? 0)));
    // Without the longest, since every job has a full collection now and then.
    const usual = withoutLongest(delays, stepSec);
    if (usual.sec < LEAST_SEC || usual.share < LEAST_SHARE) return [];
    const cost = `${formatPercent(sum(delays) / sum(stepSec))} of the time (${formatDuration(mean(delays))} a step, and up to ${formatDuration(largest(delays))})`;
    const step = steps[delays.findIndex((sec, at) => sec >= LEAST_SHARE * stepSec[at]!)];
    return [{ severity: 'warning', step, ...blame(ranks, costs.map(sum), sum(delays), cost) }];
  },
};

/**
 * A collection costs no more than its step's excess over steps without one, since a GPU can work while the host pauses.
 */
function costPerStep({ stepSec, gcSec = [] }: StepProfile): number[] {
  const clean = stepSec.filter((_, at) => !gcSec[at]);
  const usualSec = clean.length >= FEWEST_CLEAN_STEPS ? quantile(clean, 0.1) : 0;
  return stepSec.map((sec, at) => Math.min(gcSec[at] ?? 0, Math.max(0, sec - usualSec)));
}

function blame(ranks: ProcessProfile[], totals: number[], delaySec: number, cost: string): Omit<Found, 'severity'> {
  const [worstSec, nextSec] = totals.toSorted((a, b) => b - a) as [number, number?];
  if (delaySec >= LEAST_SCATTER * worstSec) {
    return {
      evidence: `garbage collection takes ${cost}: the straggler moves between ranks, as each collects at its own step while the others wait`,
      action: 'Call gc.disable(), and gc.collect() at the same step on every rank.',
    };
  }
  const { rank, host } = ranks[totals.indexOf(worstSec)]!;
  const who = rank !== undefined && nextSec !== undefined && nextSec < worstSec / 4 ? { rank, host } : undefined;
  return {
    ...who,
    evidence: `garbage collection${who ? ` on ${rankName(who)}` : ''} takes ${cost}`,
    action: 'Call gc.collect() less often if the job does, and gc.freeze() once the model and data are loaded.',
  };
}
