// What the screen shows: a snapshot of the rows that could be in view.

import { JobAnalysis } from '../../analysis/job-analysis.ts';
import { gapsOf } from '../../analysis/jobs/gaps.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { listAround, selectedRow } from '../../model/list.ts';
import type { RunsView, Snapshot } from '../../model/snapshot.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import { describeProblem } from '../../wording/problem.ts';
import { chartsOf } from '../charts/charts.ts';
import type { DrawnJob } from '../charts/subjects.ts';
import type { Engine } from '../engine.ts';
import { BaselineViews } from './baseline.ts';
import { consoleView } from './console.ts';
import { hardwareView, listGpus } from './hardware.ts';
import { lookAt } from './job.ts';
import { RunList } from './runs.ts';
import { TimelineView } from './timeline.ts';
import { TroubleWatch } from './troubled-jobs.ts';

/** A held-back line is normal in a file that is being written. */
const QUIET_BEFORE_NOTE_SEC = 10;
const PREVIEWED_JOBS = 3;

export class DashboardView {
  readonly troubles: TroubleWatch;
  private readonly runs: RunList;
  private readonly baseline?: BaselineViews;
  private readonly timeline: TimelineView;
  private overlaid = new Map<string, JobAnalysis>();

  constructor(readonly engine: Engine) {
    this.runs = new RunList(engine.logs, engine.options.job ?? {}, engine.options.ranking ?? {});
    this.troubles = new TroubleWatch(engine);
    this.timeline = new TimelineView(engine);
    this.baseline = engine.baseline && new BaselineViews(engine.baseline);
  }

  /** Changes whenever the logs, the environment or the baseline have news. */
  revisionAt(nowSec: number): string {
    const { logs, environment } = this.engine;
    return `${logs.store.revision} ${environment.revision} ${this.baseline?.revisionAt(nowSec)}`;
  }

  /** What can change on screen with the time alone. Missing where that takes a whole snapshot to tell, as among several jobs. */
  standingAt(nowSec: number): string | undefined {
    const { engine } = this;
    const { logs, environment } = engine;
    const job = engine.chooseJob(nowSec);
    if (!job || logs.jobs.length > 1 || engine.baseline || engine.progress.loading) return undefined;
    const { state, isQuiet, quietAt, findings } = engine.verdictOn(job, nowSec, 'recent');
    const nodes = environment.machines.nodesOf(job, nowSec).map((node) => node.state);
    return JSON.stringify([state, isQuiet, quietAt, findings, nodes, logs.problems.length, logs.runningJob?.pid]);
  }

  snapshot(request: ViewRequest, nowSec: number): Snapshot {
    const { engine } = this;
    const { logs, environment } = engine;
    engine.pickedJob = request.job;
    engine.window = request.window === 'all' ? 0 : request.window;
    const job = engine.chooseJob(nowSec);
    const { loading } = engine.progress;
    // A verdict on the first part of a log could be wrong about the whole.
    const verdict = job && loading ? undefined : engine.verdictOn(job, nowSec, 'recent');
    const seen = job && lookAt(engine, job, verdict, request, nowSec);
    const facts = job && verdict && engine.watchOf(job).recentFacts;
    const nodes = environment.machines.nodesOf(job, nowSec, seen?.hasEnded);
    const runs = request.runs && this.runs.view(request.runs, request, nowSec);
    const overlays = runs && request.charts ? previewed(runs, request, job) : request.overlays;
    const chartable = request.charts && {
      job: seen && { name: seen.view.name, outline: seen.outline, verdict, color: 0 },
      overlays: this.overlays(overlays, job),
      metrics: seen?.metrics.entries ?? [],
      chosen: runs && seen?.metrics.all.find(({ label }) => label === runs.by?.label),
      spans: seen?.spans ?? [],
      gpus: listGpus(nodes),
    };
    const timeline = job && verdict && request.showsTimeline ? this.timeline.rows(job, request, nowSec) : undefined;
    // Of a job that died before it logged a metric, its output is all that there is to show.
    const hasOnlyOutput = verdict?.state === 'failed' && seen?.metrics.all.length === 0;
    const isQuiet = (lastSec: number): boolean => nowSec - lastSec > QUIET_BEFORE_NOTE_SEC;
    const problems = loading
      ? logs.problems
      : [...engine.unknownTags(job), ...logs.unmatchedPatterns, ...logs.problems];
    return {
      serial: request.serial,
      revision: this.revisionAt(nowSec),
      logdirs: logs.logdirs.map((path, at) => ({
        path,
        exists: logs.tails[at]!.rootExists ?? true,
        isFile: logs.tails[at]!.rootIsFile,
      })),
      runningJob: logs.runningJob,
      pid: logs.pid,
      loading,
      job: seen && { ...seen.view, timeline },
      verdict,
      jobCount: logs.jobs.length,
      troubledJobs: job && verdict && this.troubles.view(job, nowSec),
      baseline: this.baseline?.view(job && facts && { job, facts }, nowSec),
      problems: listAround(problems, request.cursors.problems, request.rows, describeProblem, (each) => each),
      notes: [
        ...gapsOf(job).map(({ file, what, reason }) => ({ file, message: `not recorded: ${what}: ${reason}` })),
        ...(job?.files ?? logs.store.files).flatMap(({ note, arrivals }) =>
          note && isQuiet(arrivals.lastSec) ? note : [],
        ),
      ],
      hardware: hardwareView(nodes, request),
      slurm: environment.slurm && { id: environment.slurm.id, ...environment.slurm.answer },
      runs: runs && { ...runs, overlays },
      charts: chartable && chartsOf(chartable, request.charts!, request, engine.statsCache),
      console: request.showsConsole || hasOnlyOutput ? consoleView(logs, job) : undefined,
    };
  }

  private overlays(overlays: ViewRequest['overlays'], shown: Job | undefined): DrawnJob[] {
    const { logs, options } = this.engine;
    const before = this.overlaid;
    this.overlaid = new Map();
    return overlays.flatMap((key, place) => {
      const job = logs.jobWithKey(key);
      if (key === undefined || !job || job === shown) return [];
      const analysis = before.get(key) ?? new JobAnalysis(options.job);
      this.overlaid.set(key, analysis);
      return { name: logs.jobName(job), outline: analysis.outline(job), color: place + 1 };
    });
  }
}

/** Until the user has overlaid any job, the chart below the list of runs has the first few and the selected one. */
function previewed(
  runs: RunsView,
  { overlays, cursors }: ViewRequest,
  shown: Job | undefined,
): ViewRequest['overlays'] {
  if (overlays.some((key) => key !== undefined)) return overlays;
  const rows = [...runs.rows.slice(0, PREVIEWED_JOBS), selectedRow(runs, cursors.runs)];
  return [...new Set(rows.map((row) => row?.key))].filter((key) => key !== shown?.key);
}
