// The same recent steps on every rank, in groups of ranks that should be alike.

import { pipelineStage, positiveSetting } from '../../conventions/settings.ts';
import { namesPipelineTransfer } from '../../conventions/spans.ts';
import type { SettingValue } from '../../model/sink.ts';
import { groupBy } from '../group-by.ts';
import { nodeOf, rankOf } from '../jobs/job.ts';
import { settingsOf } from '../jobs/settings.ts';
import { lastStepOf, type Metric, trainingMetric } from '../metrics/metric.ts';
import { largest, smallest, sum } from '../numbers/robust.ts';
import { guessUnitSec } from '../speed/step-times.ts';
import type { RankSpans } from './rank-spans.ts';
import { profiledSteps, profileOfSpans, type StepProfile } from './step-profile.ts';
import { profileOfTags } from './tag-profile.ts';

export interface RankProfile extends StepProfile {
  rank: number;
  host?: string;
  stage?: SettingValue;
}

/** Of a rank, or of a job whose ranks cannot be compared. */
export type ProcessProfile = StepProfile & Partial<RankProfile>;

export const processProfiles = (groups: RankProfile[][] | string, only: StepProfile | undefined): ProcessProfile[] =>
  typeof groups !== 'string' ? groups.flat() : only ? [only] : [];

/** Groups of two or more comparable ranks, or why there are none. */
export function comparableRanks(
  ranks: RankSpans[],
  metrics: readonly Metric[],
  settings: ReadonlyMap<string, SettingValue>,
  warmupSteps: number,
  afterStep: number,
): RankProfile[][] | string {
  const fromSpans = spanProfiles(ranks, warmupSteps);
  const profiles = fromSpans.length > 1 ? fromSpans : tagProfiles(metrics, afterStep);
  if (profiles.length < 2) return 'it takes step spans or step times from two or more ranks';

  if (isPipelined(ranks, metrics, settings) && profiles.some(({ stage }) => stage === undefined)) {
    return "pipeline stages wait unequally by design, and the logs do not give each rank's stage";
  }
  const groups = groupBy(profiles, ({ stage, parts }) => JSON.stringify([stage, [...parts.keys()].sort()]));
  const comparable = [...groups.values()].filter((group) => group.length > 1);
  return comparable.length > 0 ? comparable : 'no two ranks do the same work';
}

function isPipelined(
  ranks: RankSpans[],
  metrics: readonly Metric[],
  settings: ReadonlyMap<string, SettingValue>,
): boolean {
  if (ranks.some(({ root }) => root.descendants().some(({ name }) => namesPipelineTransfer(name)))) return true;
  const stages = positiveSetting(settings, 'pipelineSize');
  if (stages !== undefined) return stages > 1;
  // Only a pipeline's last stage knows the loss. Other jobs log it on rank 0, or on all ranks.
  const losses = metrics.filter(({ role, isEvaluation }) => role === 'loss' && !isEvaluation);
  return losses.length > 0 && losses.every(isOnlyOnLaterRanks);
}

function isOnlyOnLaterRanks({ files, series }: Metric): boolean {
  const holders = files.filter(({ tracks }) => tracks.has(series.tag));
  return holders.length > 0 && holders.every((file) => (rankOf(file) ?? 0) > 0);
}

function spanProfiles(ranks: RankSpans[], warmupSteps: number): RankProfile[] {
  const stepping = ranks.filter(({ rank, step }) => rank !== undefined && step);
  // Where a rank's file has been folded, its first steps lie before the start of its durations.
  const startOf = ({ attemptStarts, step }: RankSpans): number =>
    (attemptStarts.at(-1) ?? 0) - sum(step!.nodes.at(-1)!.folded.map(({ count }) => count));
  // Up to a step that all have been read to, or the lag of polling would look like a straggler.
  const done = smallest(stepping.map((spans) => spans.step!.durations.length - startOf(spans)));
  const first = Math.max(warmupSteps, done - profiledSteps(stepping.length), -smallest(stepping.map(startOf)));
  return stepping.flatMap((spans) => {
    const profile = profileOfSpans(spans, startOf(spans) + first, startOf(spans) + done);
    const host = nodeOf(spans.files.at(-1));
    return profile
      ? Object.assign(profile, { rank: spans.rank!, host, stage: pipelineStage(settingsOf(spans.files)) })
      : [];
  });
}

function tagProfiles(metrics: readonly Metric[], afterStep: number): RankProfile[] {
  const timers = metrics.filter(({ rank, role }) => rank !== undefined && role.endsWith('_time'));
  const byRank = groupBy(
    timers.map((metric): Metric => ({ ...metric, isSecondary: false })),
    ({ rank }) => rank!,
  );
  const timed = [...byRank].flatMap(([rank, own]) => {
    const metric = trainingMetric(own, 'step_time');
    return metric ? { rank, own, metric } : [];
  });
  const lastStep = smallest(timed.map(({ metric }) => lastStepOf(metric.series.points)!));
  const unitSec = largest(timed.slice(0, 1).map(({ metric }) => metric.unitSec ?? guessUnitSec(metric.series.points)));
  return timed.flatMap(({ rank, own, metric }) => {
    const profile = profileOfTags(own, { points: metric.series.points, unitSec, metric }, afterStep, lastStep);
    return profile
      ? { ...profile, rank, host: nodeOf(metric.files[0]), stage: pipelineStage(settingsOf(metric.files)) }
      : [];
  });
}
