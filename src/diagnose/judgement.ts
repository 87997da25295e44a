// Whether a job passes `check`. People kill jobs that fail it, so it fails only on something that was measured.
import type { RuleFacts } from '../analysis/job-facts.ts';
import type { Comparison } from '../model/comparison.ts';
import type { Judgement, ThresholdName } from '../model/thresholds.ts';
import type { Verdict } from '../model/verdict.ts';
import { formatCount, plural } from '../wording/quantities.ts';
import { judgeAgainstBaseline } from './baseline-thresholds.ts';
import { judgeThreshold } from './thresholds.ts';

export interface Demands {
  steadySteps?: number;
  limits: ReadonlyMap<ThresholdName, number>;
  /** Set when there is a baseline: how much worse than it the job may be, as a share. */
  tolerance?: number;
}

/** `isFinal` is false while waiting could still bring the steps that were asked for. */
export function judge(
  verdict: Verdict,
  facts: RuleFacts | undefined,
  { steadySteps, limits, tolerance }: Demands,
  comparison?: Comparison,
): Judgement & { isFinal: boolean } {
  const shortfall = shortfallOf(verdict, steadySteps);
  const measured = facts && { ...facts, throughput: verdict.throughput };
  const absolute = [...limits].map(([name, limit]) => judgeThreshold(name, limit, measured));
  const relative = comparison && tolerance !== undefined ? judgeAgainstBaseline(comparison, tolerance, verdict) : [];
  const thresholds = [...absolute, ...relative].map((result) =>
    shortfall && result.isMet !== undefined
      ? { ...result, isMet: undefined, message: `${result.message}, so far` }
      : result,
  );
  const isCritical = verdict.findings.some(({ severity }) => severity === 'critical');
  if (isCritical || thresholds.some(({ isMet }) => isMet === false)) return { isOk: false, thresholds, isFinal: true };
  const hasEnded = verdict.state === 'finished' || verdict.findings.some(({ code }) => code === 'ended');
  if (shortfall) return { thresholds, reason: shortfall, isFinal: hasEnded };
  if (tolerance !== undefined && relative.length === 0)
    return { thresholds, reason: 'the job and the baseline log nothing that can be compared', isFinal: true };
  const unmeasured = thresholds.find(({ isMet }) => isMet === undefined);
  return unmeasured
    ? { thresholds, reason: unmeasured.message, isFinal: true }
    : { isOk: true, thresholds, isFinal: true };
}

function shortfallOf({ state, speed, dataAgeSec }: Verdict, wanted: number | undefined): string | undefined {
  if (state === 'waiting') return 'there is no data yet';
  if (dataAgeSec === undefined) return 'the job ended without logging a step';
  if (wanted === undefined || (speed?.steadySteps ?? 0) >= wanted) return undefined;
  return speed
    ? `${plural(speed.steadySteps, 'steady step')} of the ${formatCount(wanted)} asked for`
    : 'the logs give no step time yet';
}
