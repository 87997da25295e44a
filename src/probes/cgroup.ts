// A process's CPU and memory against the limits of its control group, which is what Slurm and Kubernetes enforce.
import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { posix } from 'node:path';
import type { CgroupSample } from '../model/hardware.ts';
import { orUnknown } from './or-unknown.ts';

interface Limit {
  /** The path of the group that sets the limit, from the root of its hierarchy. */
  path: string;
  amount: number;
}

export class Cgroup {
  private lastUse?: { path: string; cpuSec: number; atSec: number };

  constructor(
    private readonly root = '/',
    private readonly host = { cores: cpus().length, memoryBytes: totalmem() },
  ) {}

  /** Undefined where no limit is below the host's own size. `cpuPercent` is the load since the previous call. */
  read(pid: number | 'self', nowSec: number): CgroupSample | undefined {
    const memberships = this.text(`proc/${pid}/cgroup`);
    const sample = { ...this.memory(memberships), ...this.cpu(memberships, nowSec) };
    return Object.keys(sample).length > 0 ? sample : undefined;
  }

  private memory(memberships: string): CgroupSample {
    const { path, isV1, file } = this.hierarchy(memberships, 'memory');
    const limit = tightest(path, (at) => Number.parseInt(file(at, isV1 ? 'memory.limit_in_bytes' : 'memory.max'), 10));
    if (!limit || limit.amount >= this.host.memoryBytes) return {};
    const used = Number.parseInt(file(limit.path, isV1 ? 'memory.usage_in_bytes' : 'memory.current'), 10);
    // Inactive page cache does not count as used: the kernel frees it before it kills anything.
    const stat = file(limit.path, 'memory.stat');
    const cache = counter(stat, isV1 ? 'total_inactive_file' : 'inactive_file') || 0;
    const activeCache = counter(stat, isV1 ? 'total_active_file' : 'active_file');
    return {
      memoryLimitBytes: limit.amount,
      memoryCacheBytes: Number.isFinite(activeCache) ? activeCache : undefined,
      memoryUsedBytes: used >= 0 ? Math.max(0, used - cache) : undefined,
    };
  }

  private cpu(memberships: string, nowSec: number): CgroupSample {
    const [cpu, cpuset] = [this.hierarchy(memberships, 'cpu'), this.hierarchy(memberships, 'cpuset')];
    const quota = tightest(cpu.path, (at) => {
      const [time, period] = cpu.isV1
        ? [cpu.file(at, 'cpu.cfs_quota_us'), cpu.file(at, 'cpu.cfs_period_us')]
        : cpu.file(at, 'cpu.max').split(' ');
      return Number(time) / Number(period);
    });
    const pinned = tightest(cpuset.path, (at) =>
      countListed(cpuset.file(at, cpuset.isV1 ? 'cpuset.cpus' : 'cpuset.cpus.effective')),
    );
    const limit = (quota?.amount ?? Infinity) <= (pinned?.amount ?? Infinity) ? quota : pinned;
    if (!limit || limit.amount >= this.host.cores) return {};

    const accounting = this.hierarchy(memberships, 'cpuacct');
    const cpuSec = accounting.isV1
      ? Number.parseInt(accounting.file(limit.path, 'cpuacct.usage'), 10) / 1e9
      : counter(accounting.file(limit.path, 'cpu.stat'), 'usage_usec') / 1e6;
    const before = this.lastUse?.path === limit.path ? this.lastUse : undefined;
    this.lastUse = { path: limit.path, cpuSec, atSec: nowSec };
    const share = before ? (cpuSec - before.cpuSec) / (nowSec - before.atSec) / limit.amount : Number.NaN;
    return { cpuLimitCores: limit.amount, cpuPercent: share >= 0 ? Math.min(100, 100 * share) : undefined };
  }

  /** `memberships` has lines such as `4:cpu,cpuacct:/docker/abc` in version 1, and `0::/slurm/job_7` in version 2. */
  private hierarchy(
    memberships: string,
    controller: string,
  ): { path: string; isV1: boolean; file(path: string, name: string): string } {
    const v1Path = new RegExp(`^\\d+:(?:[^:]*,)?${controller}(?:,[^:]*)?:(/.*)$`, 'm').exec(memberships)?.[1];
    const mount = posix.join('sys/fs/cgroup', v1Path ? controller : '');
    return {
      path: v1Path ?? /^0::(\/.*)$/m.exec(memberships)?.[1] ?? '/',
      isV1: v1Path !== undefined,
      file: (path, name) => this.text(posix.join(mount, path, name)),
    };
  }

  private text(path: string): string {
    // Files are often missing: a container sees only its own group, mounted at the root.
    return orUnknown(() => readFileSync(posix.join(this.root, path), 'latin1').trim()) ?? '';
  }
}

/**
 * The lowest limit from `leaf` up to the root. Of equal ones the outermost wins, since a job's tasks inherit the job's.
 */
function tightest(leaf: string, limitAt: (path: string) => number): Limit | undefined {
  let found: Limit | undefined;
  for (let path = leaf, below = ''; path !== below; below = path, path = posix.dirname(path)) {
    const amount = limitAt(path);
    if (amount > 0 && amount <= (found?.amount ?? Infinity)) found = { path, amount };
  }
  return found;
}

/** Reads a line such as `inactive_file 4000`. */
const counter = (stat: string, name: string): number => Number(new RegExp(`^${name} (\\d+)`, 'm').exec(stat)?.[1]);

/** The number of CPUs in a list such as `0-3,8`. */
function countListed(list: string): number {
  const ranges = [...list.matchAll(/(\d+)(?:-(\d+))?/g)];
  return ranges.reduce((count, [, first, last = first]) => count + Number(last) - Number(first) + 1, 0);
}
