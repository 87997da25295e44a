import type { SettingValue } from '../../model/sink.ts';
import type { JobOutline, TimeFacts } from '../job-facts.ts';
import type { MeasuredSpeeds } from '../speed/speed-analysis.ts';
import { recordedStacks } from '../stacks/recorded.ts';
import { comparableRanks } from './rank-profiles.ts';
import type { RankSpans } from './rank-spans.ts';
import { rankStates, spansAcrossRanks } from './rank-states.ts';
import { recentSaves } from './saves.ts';
import { PROFILED_STEPS, profileOfParts, profileOfSpans, type StepProfile } from './step-profile.ts';
import { stepSplitOf } from './step-split.ts';
import { profileOfTags } from './tag-profile.ts';
import { unaccountedSplitOf } from './unaccounted.ts';
import { wallSplitOf } from './wall-split.ts';

export function analyseTime(
  outline: JobOutline,
  measured: MeasuredSpeeds,
  ranks: RankSpans[],
  settings: ReadonlyMap<string, SettingValue>,
  totalSteps?: number,
): TimeFacts {
  const { job, metrics, spans } = outline;
  const afterStep = measured.speed?.isSteady ? measured.speed.steadyFromStep! - 1 : -Infinity;
  const warmupSpans = spans ? warmupSpanCount(spans, afterStep) : 0;
  const stepProfile = recentProfile(outline, warmupSpans, afterStep);
  const rankGroups = comparableRanks(ranks, metrics, settings, warmupSpans, afterStep);
  const states = rankStates(ranks, rankGroups);
  const stepSplit = stepProfile && stepSplitOf(stepProfile);
  return {
    stepProfile,
    stepSplit,
    unaccountedSplit: stepSplit && unaccountedSplitOf(stepProfile, stepSplit),
    wallSplit: wallSplitOf(outline, measured.attemptSpeeds, totalSteps),
    saves: spans && recentSaves(spans),
    rankGroups,
    ranks: states,
    stacks: recordedStacks(job, states),
    spanTrees: ranks,
    rankSpans: spansAcrossRanks(ranks, rankGroups),
  };
}

/** How many of the current attempt's step spans are warmup. A profiler's few steps are never all left out. */
function warmupSpanCount({ step, attemptStarts }: RankSpans, afterStep: number): number {
  if (!step) return 0;
  const { durations } = step;
  const start = attemptStarts.at(-1) ?? 0;
  const firstSteady = Number.isNaN(durations.stepAt(start))
    ? Math.max(start, afterStep)
    : durations.indexOfStep(afterStep + 1, start);
  return firstSteady < durations.length ? firstSteady - start : 0;
}

function recentProfile(
  { metrics, spans, stepTimes }: JobOutline,
  warmupSpans: number,
  afterStep: number,
): StepProfile | undefined {
  if (spans?.step && spans.parts.length > 0) {
    const count = spans.step.durations.length;
    return profileOfSpans(
      spans,
      Math.max((spans.attemptStarts.at(-1) ?? 0) + warmupSpans, count - PROFILED_STEPS),
      count,
    );
  }
  return (spans && profileOfParts(spans)) ?? (stepTimes && profileOfTags(metrics, stepTimes, afterStep, Infinity));
}
