import { mean } from '../analysis/numbers/robust.ts';
import { SPAN } from '../model/span-names.ts';
import { formatDuration, formatPercent } from '../wording/quantities.ts';
import type { Rule } from './rule.ts';
import { withoutLongest } from './step-costs.ts';

const LEAST_SHARE = 0.2;
/** In a step of a few milliseconds, any loader takes a large share and there is nothing to win. */
const LEAST_WAIT_SEC = 0.005;
const FEWEST_STEPS = 10;

export const inputBound: Rule = {
  code: 'input_bound',
  judge({ stepProfile, stepSplit, speed }) {
    const waits = stepProfile?.parts.get(SPAN.dataLoading);
    if (!stepProfile || !waits || !stepSplit) return 'the wait for data is not timed';
    if (waits.length < FEWEST_STEPS || speed?.isSteady === false)
      return `it takes ${FEWEST_STEPS} timed steps after the warmup`;
    // Without its longest wait, which may be the loader starting an epoch.
    const usualShare = withoutLongest(waits, stepProfile.stepSec).share;
    if (usualShare < LEAST_SHARE || mean(waits) < LEAST_WAIT_SEC) return [];
    const firstSlow = waits.findIndex((wait, at) => wait >= LEAST_SHARE * stepProfile.stepSec[at]!);
    const step = firstSlow === 0 ? (speed?.steadyFromStep ?? stepProfile.steps[0]) : stepProfile.steps[firstSlow];
    const evidence = `input-bound: ${SPAN.dataLoading} takes ${formatPercent(stepSplit[SPAN.dataLoading]!)} of a step (${formatDuration(mean(waits))})`;
    return [{ severity: 'warning', step, evidence, action: 'Try more loader workers, or faster storage.' }];
  },
};
