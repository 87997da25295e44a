// The machines under a job: this host and a dcgm-exporter's, which are read directly, and those that a probe reports.
import { jobNodes, type Machine, shortHost } from '../../analysis/hardware/job-nodes.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { remembered } from '../../conventions/words.ts';
import type { GpuReading, HostSample, JobNode } from '../../model/hardware.ts';
import { holdsOpen, mountDelaySec } from '../../probes/log-host.ts';
import type { MachineListener } from '../../probes/machine-watch.ts';
import { NodeLog } from '../../store/node-log.ts';
import type { Logs } from '../logs.ts';
import { isInside } from '../paths.ts';

const DIRECT_INTERVAL_SEC = 5;

export class Machines implements MachineListener {
  revision = 0;
  jobPid?: number;
  private readonly direct = new Map<string, NodeLog>();
  /** Whether each GPU process has one of this job's logs open. */
  private writers?: { job: Job; byPid: Map<number, boolean> };

  constructor(
    private readonly logs: Logs,
    private readonly hostname: string,
    private readonly slurmJobId: () => string | undefined,
  ) {}

  /** Without `hostname`, the reading is of this host. */
  addGpus({ hostname = this.hostname, ...reading }: GpuReading & { hostname?: string }, nowSec: number): void {
    const log = this.logOf(hostname);
    log.add({ ...reading, timeSec: nowSec, host: log.latest?.host });
    log.readSec = nowSec;
    this.revision++;
  }

  addHost(host: HostSample): void {
    const log = this.logOf(this.hostname);
    // Later samples are not worth a frame of their own.
    const isFirstLoad = log.latest?.host?.cpuPercent === undefined;
    log.latest = { timeSec: Number.NaN, gpus: [], ...log.latest, host };
    // A host with no GPU gets no other readings.
    log.memory.add(host, Date.now() / 1000);
    if (isFirstLoad) this.revision++;
  }

  /** From now on, CPU and memory are measured against this job's cgroup, if it has a process here. */
  measureLimitsOf(job: Job): void {
    this.jobPid = job.files.findLast(({ knownFacts }) => this.isHere(knownFacts.host))?.knownFacts.pid;
  }

  /** Where the logs name no host, a job on a local disk is taken to run here. */
  runsHere(job: Job): boolean {
    const hosts = job.files.flatMap(({ knownFacts }) => knownFacts.host ?? []);
    if (hosts.length > 0) return hosts.some((host) => this.isHere(host));
    return !this.logs.isPiped && mountDelaySec(job.diskFolder) === 0;
  }

  /** A job that has ended is on no GPU, whatever has its process ids now. */
  nodesOf(job: Job | undefined, nowSec: number, hasEnded = false): JobNode[] {
    const direct = [...this.direct.values()].map((log): Machine => {
      const isLocal = log.identity.hostname === this.hostname;
      return { log, isLocal, writerPids: isLocal && job ? this.gpuProcessesWriting(job, log) : undefined };
    });
    const isOwn = remembered((folder) => !job || !this.isOfAnotherJob(folder, job));
    const probed = [...this.logs.store.probeFiles]
      .filter(({ own }) => isOwn(own.origin.folder))
      .map(({ nodeLog }): Machine => ({ log: nodeLog!, isLocal: false }));
    return jobNodes([...direct, ...probed], hasEnded ? undefined : job, nowSec, this.slurmJobId());
  }

  private isOfAnotherJob(folder: string, { home }: Job): boolean {
    const isBeside = isInside(folder, home) || isInside(home, folder);
    return !isBeside && this.logs.jobs.some((other) => isInside(folder, other.home));
  }

  /** For logs that name no process: those on this host's GPUs that have one of the logs open. */
  private gpuProcessesWriting(job: Job, { latest }: NodeLog): number[] | undefined {
    if (!latest?.gpus.length || !this.runsHere(job)) return undefined;
    if (this.writers?.job !== job) this.writers = { job, byPid: new Map() };
    const { byPid } = this.writers;
    // A process without a name is in another container, where its id means nothing to us.
    const visible = latest.gpus.flatMap(({ processes = [] }) => processes).filter(({ name }) => name !== undefined);
    const paths = (): string[] => job.files.map(({ origin }) => origin.path);
    for (const { pid } of visible) if (!byPid.has(pid)) byPid.set(pid, holdsOpen(pid, paths()));
    return visible.map(({ pid }) => pid).filter((pid) => byPid.get(pid));
  }

  private isHere(host: string | undefined): boolean {
    return host !== undefined && shortHost(host) === shortHost(this.hostname);
  }

  private logOf(host: string): NodeLog {
    const hostname = this.isHere(host) ? this.hostname : host;
    const log =
      this.direct.get(hostname) ?? new NodeLog({ name: hostname, hostname, intervalSec: DIRECT_INTERVAL_SEC });
    this.direct.set(hostname, log);
    return log;
  }
}
