// Finds the processes on this host that write a job's logs, and their launchers.
import { type LogOnDisk, writerOf } from './log-host.ts';
import {
  argumentsOf,
  descriptorsOf,
  folderOf,
  isOpenForWriting,
  type ProcessEntry,
  pidsOfUser,
  processAt,
  realPathOf,
} from './process-table.ts';
import { isLauncher, isRelay, programOf } from './programs.ts';

const SHELL = /^-?(?:(?:ba|da|z|k|c|tc|fi|a)?sh|slurm_script|slurmstepd.*)$/;
/** These inherit a job's output, and can outlive it. */
const NOT_A_JOB =
  /^(?:sleep|tail|less|watch|n?vim?|nano|tmux.*|screen|sshd?|nvidia-smi|dcgmi|tensorboard.*|mlflow|jupyter.*|ipykernel.*|ipython|torch_shm_manager|trainwatch(?:\.js)?)$/;
const HELPER = /multiprocessing\.(?:resource_tracker|forkserver)|compile_worker/;
/** A launcher that starts its ranks again when one fails. */
const RESTARTING = /--max[-_]restarts[= ]0*[1-9]|\b(?:ft_launcher|raylet)\b/;
const MOST_ANCESTORS = 6;
const MOST_RELAYS = 4;
const MOST_FILES = 512;

export interface JobProcess extends ProcessEntry {
  /** Its working folder and its arguments. */
  command: string;
  /** The logs that it writes. */
  paths: string[];
  /** `named`: by a log. `output`: its stdout or stderr goes to one. `open`: it has opened one itself. */
  link: 'named' | 'output' | 'open' | 'launcher';
  restartsRanks: boolean;
}

export interface LogWriters {
  processes: JobProcess[];
  /** A script has a log as its output, and may run another program next. */
  hasShell: boolean;
}

const commandOf = (pid: number): string => [folderOf(pid), ...argumentsOf(pid)].join(' ');

function jobProcess(pid: number, link: JobProcess['link'], paths: string[]): JobProcess | undefined {
  const entry = processAt(pid);
  const words = argumentsOf(pid);
  const restartsRanks = isLauncher(programOf(words)) && RESTARTING.test(words.join(' '));
  return entry && { ...entry, command: commandOf(pid), paths, link, restartsRanks };
}

/** It reads every descriptor of this user's processes, so it is not for every poll. */
export function findWriters(logs: readonly LogOnDisk[]): LogWriters {
  const { processes, hasShell } = holdersOf(logs.slice(-MOST_FILES).map(({ path }) => path));
  const found = new Map(processes.map((each) => [each.pid, each]));
  for (const log of logs) {
    if (log.pid === undefined || log.pid === process.pid || !writerOf(log)) continue;
    const named = jobProcess(log.pid, 'named', [log.path, ...(found.get(log.pid)?.paths ?? [])]);
    if (named) found.set(named.pid, named);
  }
  for (const launcher of [...found.values()].flatMap(launchersOf))
    if (!found.has(launcher.pid)) found.set(launcher.pid, launcher);
  return { processes: [...found.values()], hasShell };
}

/** Processes that run one of `commands` again, as under a script that retries. They may have opened no log yet. */
export function findRepeats(commands: ReadonlySet<string>, sinceSec: number): JobProcess[] {
  return pidsOfUser()
    .filter((pid) => (processAt(pid)?.startSec ?? -Infinity) >= sinceSec && commands.has(commandOf(pid)))
    .flatMap((pid) => jobProcess(pid, 'launcher', []) ?? []);
}

function holdersOf(paths: string[]): LogWriters {
  const table = pidsOfUser()
    .filter((pid) => pid !== process.pid)
    .map((pid) => ({ pid, descriptors: descriptorsOf(pid) }));
  const holders = new Map<number, JobProcess>();
  let hasShell = false;
  // Maps a descriptor's target to its log. The targets are first the logs, then the pipes into relays such as `tee`.
  let wanted = new Map(paths.map((path) => [realPathOf(path), path]));
  for (let relays = 0; relays <= MOST_RELAYS && wanted.size > 0; relays++) {
    const pipes = new Map<string, string>();
    for (const { pid, descriptors } of table) {
      const held = descriptors.filter((each) => wanted.has(each.target) && isOpenForWriting(pid, each.descriptor));
      if (held.length === 0) continue;
      const written = held.map(({ target }) => wanted.get(target)!);
      const words = argumentsOf(pid);
      const program = programOf(words);
      if (SHELL.test(program)) hasShell = true;
      else if (isRelay(program)) {
        const [input] = descriptors;
        if (input?.descriptor === 0 && /^(?:pipe|socket):/.test(input.target)) pipes.set(input.target, written[0]!);
      } else if (!NOT_A_JOB.test(program) && !HELPER.test(words.join(' '))) {
        const link = held.some(({ descriptor }) => descriptor <= 2) ? 'output' : 'open';
        const holder = jobProcess(pid, link, [...written, ...(holders.get(pid)?.paths ?? [])]);
        if (holder) holders.set(pid, holder);
      }
    }
    wanted = pipes;
  }
  const all = [...holders.values()];
  // A loader's worker is a fork, and can be left behind when its parent is killed.
  const isFork = ({ parentPid, command }: JobProcess): boolean => holders.get(parentPid)?.command === command;
  // A sweep's driver opens the log only to hand it to the job.
  const isDriver = ({ pid, link, paths }: JobProcess): boolean =>
    link === 'open' &&
    all.some(
      (child) =>
        child.parentPid === pid && child.link === 'output' && paths.every((path) => child.paths.includes(path)),
    );
  return { processes: all.filter((each) => !isFork(each) && !isDriver(each)), hasShell };
}

function launchersOf(writer: JobProcess): JobProcess[] {
  const launchers: JobProcess[] = [];
  let pid: number | undefined = writer.parentPid;
  for (let depth = 0; depth < MOST_ANCESTORS && pid !== undefined && pid > 1; depth++) {
    // mp.spawn's ranks are started by the user's own script.
    const isSpawner =
      depth === 0 && (writer.command.includes('multiprocessing.spawn') || commandOf(pid) === writer.command);
    const launcher = (isSpawner || isLauncher(programOf(argumentsOf(pid)))) && jobProcess(pid, 'launcher', []);
    if (launcher) launchers.push(launcher);
    pid = processAt(pid)?.parentPid;
  }
  return launchers;
}
