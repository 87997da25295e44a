// Finds this user's training jobs on this host, and each one's logs.

import { clamp } from '../../model/clamp.ts';
import type { RunningJob } from '../../model/running-job.ts';
import { type Clues, cluesOf } from '../../probes/jobs/clues.ts';
import { groupProcesses, groupWith, type ProcessGroup } from '../../probes/jobs/groups.ts';
import { ProcessScanner, type ProcessTable } from '../../probes/jobs/scanner.ts';
import { UsageMeter } from '../../probes/jobs/usage.ts';
import { folderOf } from '../../probes/process-table.ts';
import { maskedCommand } from '../../wording/secrets.ts';
import { isInside, overlap } from '../paths.ts';
import { type Evidence, type Guard, LogFiles } from './log-files.ts';
import { logsOfEach } from './ownership.ts';
import { CLOCK_SLACK_SEC } from './whole-job.ts';

const SCAN_INTERVAL_SEC = { least: 2, most: 8, perProcess: 0.002 };
/** The disk is searched again after this share of the youngest job's age, since jobs make their logs early. */
const REST_PER_AGE = 0.1;
const LONGEST_REST_SEC = 30;
/** A slow file system is searched less often. */
const REST_PER_WORK = 200;
const MOST_REMEMBERED = 1000;

type FoundLogs = Pick<RunningJob, 'logs' | 'pane' | 'note'>;

export class JobFinder {
  private readonly scanner: ProcessScanner;
  private table: ProcessTable = new Map();
  private groups: ProcessGroup[] = [];
  private named?: ProcessGroup;
  private meters = new Map<number, UsageMeter>();
  private found = new Map<number, FoundLogs>();
  private clues = new Map<number, Clues>();
  /** The logs of jobs that have ended, which must not pass to a job that is left, and when that was noticed. */
  private readonly leftBehind = new Map<string, number>();
  private searchDueSec = -Infinity;

  /** With `namedPid`, only that process's job is reported. The others still say which logs are not its own. */
  constructor(
    private readonly namedPid?: number,
    private readonly mayTouch: Guard = () => true,
  ) {
    this.scanner = new ProcessScanner(namedPid);
  }

  /** A scan's cost grows with the number of processes. */
  get scanIntervalSec(): number {
    const { least, most, perProcess } = SCAN_INTERVAL_SEC;
    return clamp(perProcess * this.table.size, least, most);
  }

  /** Reads only /proc. */
  scan(nowSec: number): void {
    this.table = this.scanner.scan(nowSec);
    this.groups = groupProcesses(this.table);
    if (this.namedPid === undefined) return;
    // A rank that was named may be restarted, so from then on the job goes by its launcher.
    const root = this.named?.root;
    const isGone = root !== undefined && this.table.get(root.pid)?.startTicks !== root.startTicks;
    const group = isGone ? undefined : groupWith(root?.pid ?? this.namedPid, this.groups, this.table);
    this.named = group ?? this.named;
    if (group && !this.groups.includes(group)) this.groups.push(group);
  }

  /** Looks for the jobs' logs, if that is due. It can block for as long as a file system hangs. */
  search(nowSec: number): void {
    const { groups, table } = this;
    if (groups.length === 0 || (nowSec < this.searchDueSec && groups.every(({ root }) => this.found.has(root.pid))))
      return;
    const startMs = performance.now();
    const clues = groups.map((group) => withEarlier(cluesOf(group, table), this.clues.get(group.root.pid)));
    this.clues = new Map(clues.map((each) => [each.pid, each]));
    for (const [pid, { logs }] of this.found)
      for (const path of this.clues.has(pid) ? [] : logs) this.leftBehind.set(path, nowSec);
    const starts = clues.map(({ startSec }) => startSec);
    const files = new LogFiles(Math.min(...starts) - CLOCK_SLACK_SEC, this.mayTouch);
    const named = clues.find(({ pid }) => pid === this.named?.root.pid);
    // Another job's hung folder must not hold up the job that was named.
    const nearby = clues.filter((each) => !named || each === named || shareFolders(each, named));
    const logs = logsOfEach(nearby.map((each) => this.withoutLeftBehind(files.evidenceFor(each))));
    this.found = new Map(clues.map(({ pid }) => [pid, { logs: [] }]));
    for (const [at, { pid, pane, cwds, ownFolders }] of nearby.entries()) {
      const isShared = clues.some((other) => other.pid !== pid && other.pane?.terminal === pane?.terminal);
      const hung = cwds.find((cwd) => !this.mayTouch(cwd));
      const note = hung === undefined ? logs[at]!.note : `${hung} does not answer`;
      // Under `run`, what the job prints is recorded in its folder.
      const isRecorded = ownFolders.length > 0;
      this.found.set(pid, { ...logs[at]!, note, pane: isShared || isRecorded ? undefined : pane });
    }
    const restSec = REST_PER_AGE * (nowSec - Math.max(...starts));
    const workSec = (performance.now() - startMs) / 1000;
    const isYoung = restSec < LONGEST_REST_SEC / 2;
    this.searchDueSec = nowSec + (isYoung ? restSec : Math.max(LONGEST_REST_SEC, REST_PER_WORK * workSec));
  }

  /** Oldest first. */
  jobs(nowSec: number): RunningJob[] {
    const groups = this.groups.filter((group) => this.namedPid === undefined || group === this.named);
    this.meters = new Map(groups.map(({ root: { pid } }) => [pid, this.meters.get(pid) ?? new UsageMeter()]));
    return groups.map(({ root: { pid, words, startSec }, members, ranks }) => {
      const pids = members.map((member) => member.pid);
      const usage = this.meters.get(pid)!.read(pids, nowSec);
      const logs = this.found.get(pid) ?? { logs: [] };
      return { pid, pids, command: maskedCommand(words), cwd: folderOf(pid), ranks, startSec, ...usage, ...logs };
    });
  }

  /** The only job that has started since `sinceSec` and writes to one of `logs`. */
  successorIn(logs: string[], sinceSec: number): number | undefined {
    const [only, another] = this.groups.filter(
      ({ root }) => root.startSec >= sinceSec && overlap(this.found.get(root.pid)?.logs ?? [], logs),
    );
    return another ? undefined : only?.root.pid;
  }

  private withoutLeftBehind(evidence: Evidence): Evidence {
    const ended = [...this.leftBehind];
    const candidates = evidence.candidates.filter(
      ({ path, modifiedSec }) => !ended.some(([log, endSec]) => isInside(path, log) && modifiedSec <= endSec),
    );
    return { ...evidence, candidates };
  }
}

/** A file that the job has closed is still its own, and so is that of a rank which has ended. */
function withEarlier(clues: Clues, earlier: Clues | undefined): Clues {
  if (!earlier) return clues;
  const lists = (['words', 'cwds', 'outputs', 'openFiles', 'namedPaths', 'ownFolders'] as const).map((name) => [
    name,
    [...new Set([...clues[name], ...earlier[name]])].slice(0, MOST_REMEMBERED),
  ]);
  const pids = new Set([...clues.pids, ...[...earlier.pids].slice(0, MOST_REMEMBERED)]);
  return { ...clues, ...Object.fromEntries(lists), pids, pane: clues.pane ?? earlier.pane };
}

function shareFolders(a: Clues, b: Clues): boolean {
  const placesOf = (clues: Clues): string[] => [
    ...clues.cwds,
    ...clues.namedPaths,
    ...clues.outputs,
    ...clues.openFiles,
  ];
  return overlap(placesOf(a), placesOf(b));
}
