import { endedSecOf } from '../../analysis/health/outcome.ts';
import type { JobOutline } from '../../analysis/job-facts.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { trainingMetric } from '../../analysis/metrics/metric.ts';
import { largest } from '../../analysis/numbers/robust.ts';
import { inPhaseOrder } from '../../analysis/phases.ts';
import type { RankSpans } from '../../analysis/spans/rank-spans.ts';
import { PROFILED_STEPS, profileOfSpans } from '../../analysis/spans/step-profile.ts';
import { stepSplitOf } from '../../analysis/spans/step-split.ts';
import type { JobView } from '../../model/snapshot.ts';
import type { Split, Verdict } from '../../model/verdict.ts';
import { isUnderWay } from '../../model/verdict.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import type { Points } from '../../store/points.ts';
import type { Engine } from '../engine.ts';
import { listMetrics, type MetricList, metricRows, resultsOf } from './metrics.ts';
import { ranksView } from './ranks.ts';
import { settingRows } from './settings.ts';
import { type ListedSpan, listSpans, spanRows } from './spans.ts';

const MOST_PHASES = 200;

/** A job's view, with the whole lists that its rows were taken from. */
export interface SeenJob {
  view: JobView;
  outline: JobOutline;
  metrics: MetricList;
  spans: ListedSpan[];
  hasEnded: boolean;
}

export function lookAt(
  engine: Engine,
  job: Job,
  verdict: Verdict | undefined,
  request: ViewRequest,
  nowSec: number,
): SeenJob {
  const { logs, environment, statsCache } = engine;
  const watch = engine.watchOf(job);
  const outline = watch.outline(job);
  const hasEnded = verdict !== undefined && !isUnderWay(verdict.state);
  const facts = verdict && watch.recentFacts;
  const hasMovingTarget = facts?.hasMovingTarget ?? false;
  const ranks = facts && ranksView(facts, verdict, request);
  const rank = request.spanRank ?? ranks?.culprit?.rank;
  const tree = (rank !== undefined && facts?.spanTrees.find((each) => each.rank === rank)) || outline.spans;
  const stepSplit = tree && tree !== outline.spans ? recentSplit(tree) : verdict?.stepSplit;
  const traces = tree?.files ?? [];
  // A rank that hung wrote nothing more, but stayed in its span until the job was stopped.
  const lastRecordSec = facts?.stacks
    ? endedSecOf(job, facts.outcome)
    : largest(traces.map((file) => file.lastSec + file.arrivals.clockOffsetSec));
  const endedSec = hasEnded ? lastRecordSec : undefined;
  const metrics = listMetrics(outline, verdict?.findings ?? [], request, statsCache);
  const spans = tree ? listSpans(tree, stepSplit, request.foldedSpans, endedSec ?? nowSec) : [];
  const { isDated, startSec, dataEndSec } = job.timeSpan;
  const view = {
    key: job.key,
    name: logs.jobName(job),
    step: outline.step,
    epoch: lastOf(trainingMetric(outline.metrics, 'epoch')?.series.points),
    loss: lastOf(facts?.loss?.metric.series.points),
    elapsedSec: verdict && isDated && dataEndSec > startSec ? dataEndSec - startSec : undefined,
    results: hasEnded ? resultsOf(metrics, hasMovingTarget) : [],
    lastDataSec: job.lastDataSec,
    verdict,
    rankCount: job.ranks.length,
    ranks,
    freeBytes: verdict && !hasEnded ? environment.storage.of(job, nowSec)?.freeBytes : undefined,
    window: request.window,
    metrics: { ...metricRows(metrics, hasMovingTarget, request, statsCache), unfiltered: metrics.all.length },
    spans: {
      ...spanRows(spans, request, statsCache, endedSec),
      rank: tree?.rank,
      stepSplit,
      isHostTime: traces.some(({ knownFacts }) => knownFacts.isHostTime),
    },
    settings: request.showsSettings ? settingRows(job, request) : undefined,
    phases: inPhaseOrder(job.runs.flatMap((run) => run.phases)).slice(0, MOST_PHASES),
  };
  return { view, outline, metrics, spans, hasEnded };
}

const lastOf = (points: Points | undefined): number | undefined =>
  points?.length ? points.valueAt(points.length - 1) : undefined;

function recentSplit(tree: RankSpans): Split | undefined {
  const count = tree.step?.durations.length ?? 0;
  const profile = profileOfSpans(tree, Math.max(0, count - PROFILED_STEPS), count);
  return profile && stepSplitOf(profile);
}
