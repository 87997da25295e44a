// The list of running jobs, each with the state that its logs give, and what else there is to watch.
import { posix, resolve } from 'node:path';
import type { GpuReading, HostSample } from '../../model/hardware.ts';
import type { ListedJob, Overview, OverviewRequest, RunningJob } from '../../model/running-job.ts';
import { readGpus, watchMachine } from '../../probes/machine-watch.ts';
import { orUnknown } from '../../probes/or-unknown.ts';
import { runningSlurmJobs } from '../../probes/slurm/queue.ts';
import { Engine } from '../engine.ts';
import { isInside } from '../paths.ts';
import { JobFinder } from './finder.ts';
import { LogFiles } from './log-files.ts';
import { isWrittenSince } from './whole-job.ts';

const ROOM_FOR_POINTS_BYTES = 32e6;
const OFFERS_INTERVAL_SEC = 60;
const MOST_NEARBY_LOGS = 8;
const ANNOUNCE_INTERVAL_MS = 500;
/** How long one job is read before the next has its turn. */
const TURN_MS = 200;
const GPU_TIMEOUT_MS = 3000;

export interface OverviewListener {
  show(overview: Overview): void;
  /** Called before a path is touched, and with none afterwards. If nothing follows, its file system hangs. */
  touching(path?: string): void;
}

export class OverviewWatch {
  private readonly finder: JobFinder;
  private engines = new Map<number, Engine>();
  private machine: { gpus?: GpuReading; host?: HostSample } = {};
  private offers: Pick<Overview, 'nearbyLogs' | 'slurmJobs'> = { nearbyLogs: [], slurmJobs: [] };
  private offeredSec = -Infinity;
  private jobs: ListedJob[] = [];
  private isComplete = false;
  private touched: string[] = [];
  private announced?: { root: string; atMs: number };

  constructor(
    private readonly request: OverviewRequest,
    private readonly listener: OverviewListener,
  ) {
    this.finder = new JobFinder(undefined, this.mayTouch);
  }

  async start(): Promise<void> {
    const { isLive, readsLogs } = this.request;
    const nowSec = Date.now() / 1000;
    this.finder.scan(nowSec);
    this.jobs = this.finder.jobs(nowSec);
    this.show();
    const addGpus = (gpus: GpuReading): void => this.showMachine({ gpus });
    if (isLive && readsLogs) watchMachine({ addGpus, addHost: (host) => this.showMachine({ host }) });
    if (!isLive && this.jobs.length > 0) this.machine.gpus = (await readGpus(GPU_TIMEOUT_MS))[0];
    setTimeout(() => this.turn(), 0);
  }

  private readonly mayTouch = (path: string): boolean => {
    if (this.request.hungPaths.some((hung) => isInside(path, hung))) return false;
    // A search touches thousands of paths, so only the outermost is announced.
    const root = this.touched.find((each) => isInside(path, each)) ?? path;
    if (!this.touched.includes(root)) this.touched.push(root);
    if (root !== this.announced?.root || performance.now() > this.announced.atMs + ANNOUNCE_INTERVAL_MS) {
      this.announced = { root, atMs: performance.now() };
      this.listener.touching(root);
    }
    return true;
  };

  private turn(): void {
    const { finder, request } = this;
    const nowSec = Date.now() / 1000;
    finder.scan(nowSec);
    if (request.readsLogs) finder.search(nowSec);
    const jobs = finder.jobs(nowSec);
    const before = this.engines;
    this.engines = new Map();
    this.jobs = request.readsLogs ? jobs.map((job) => this.read(job, before.get(job.pid), nowSec)) : jobs;
    this.isComplete = ![...this.engines.values()].some((engine) => engine.hasWork);
    if (jobs.length === 0 && request.isLive && request.readsLogs) this.findOffers(nowSec);
    this.touched = [];
    this.announced = undefined;
    this.listener.touching();
    this.show();
    setTimeout(() => this.turn(), this.isComplete ? 1000 * finder.scanIntervalSec : 0);
  }

  private read(job: RunningJob, known: Engine | undefined, nowSec: number): ListedJob {
    const engine = known ?? Engine.open({ logs: { logdirs: [] }, memoryBytes: ROOM_FOR_POINTS_BYTES });
    this.engines.set(job.pid, engine);
    engine.logs.followJob({ ...job, logs: job.logs.filter(this.mayTouch) });
    const untilMs = performance.now() + TURN_MS;
    do engine.readSome(nowSec);
    while (engine.hasWork && performance.now() < untilMs);
    if (engine.hasWork) return { ...job, verdict: this.jobs.find(({ pid }) => pid === job.pid)?.verdict };
    const newest = engine.chooseJob(nowSec);
    // An earlier job in the same folder says nothing of this one.
    const chosen = newest && isWrittenSince(newest, job.startSec) ? newest : undefined;
    // Without its logs, nothing says that it has logged nothing.
    if (!chosen && job.note) return job;
    const { state, step, totalSteps, loss, speed } = engine.verdictOn(chosen, nowSec);
    const stepSec = speed?.stepTimeSec.mean;
    return { ...job, verdict: { state, step, totalSteps, loss, stepSec, isSteady: speed?.isSteady } };
  }

  private findOffers(nowSec: number): void {
    if (nowSec - this.offeredSec < OFFERS_INTERVAL_SEC) return;
    this.offeredSec = nowSec;
    void runningSlurmJobs().then((slurmJobs) => {
      this.offers.slurmJobs = slurmJobs;
      this.show();
    });
    const cwd = orUnknown(() => resolve('.'));
    if (cwd === undefined) return;
    const newest = new Map<string, number>();
    for (const { path, modifiedSec } of new LogFiles(0, this.mayTouch).under(cwd)) {
      const top = isInside(path, cwd) ? posix.relative(cwd, path).split('/')[0]! : posix.dirname(path);
      newest.set(top, Math.max(modifiedSec, newest.get(top) ?? 0));
    }
    this.offers.nearbyLogs = [...newest]
      .map(([path, modifiedSec]) => ({ path, modifiedSec }))
      .sort((a, b) => b.modifiedSec - a.modifiedSec)
      .slice(0, MOST_NEARBY_LOGS);
  }

  private showMachine(reading: typeof this.machine): void {
    Object.assign(this.machine, reading);
    this.show();
  }

  private show(): void {
    const jobs = this.jobs.map((job) => ({ ...job, gpus: gpusOf(job, this.machine.gpus) }));
    this.listener.show({ jobs, isComplete: this.isComplete, ...this.machine, ...this.offers });
  }
}

function gpusOf({ pids }: RunningJob, reading: GpuReading | undefined): number[] | undefined {
  const gpus = reading?.gpus ?? [];
  const processes = gpus.flatMap((gpu) => gpu.processes ?? []);
  // A process without a name is known by an id from outside our container.
  const isOwn = ({ pid, name }: (typeof processes)[number]): boolean => name !== undefined && pids.includes(pid);
  const own = gpus.filter((gpu) => gpu.processes?.some(isOwn)).map(({ index }) => index);
  return own.length > 0 || (reading && processes.every(({ name }) => name !== undefined)) ? own : undefined;
}
