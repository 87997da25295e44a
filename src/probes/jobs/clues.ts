// Where a job's processes point: their open files, their output, and the paths in their arguments and variables.
// Only /proc is read, so a file system that hangs cannot hold this up.
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import type { TmuxPane } from '../../model/running-job.ts';
import { descriptorsOf, folderOf, isOpenForWriting } from '../process-table.ts';
import { isRelay, programOf } from '../programs.ts';
import { ancestorsOf, type ProcessGroup } from './groups.ts';
import { statusOf } from './readings.ts';
import type { ProcessTable, ScannedProcess } from './scanner.ts';

const MOST_MEMBERS = 64;
const MOST_NAMED_PATHS = 64;
const NOT_ON_DISK = /^\/(?:dev(?!\/shm\/.*\/)|proc|sys|memfd:[^/]*)(?:\/|$)| \(deleted\)$/;

export interface Clues {
  pid: number;
  /** Its processes' ids, and the ids that they have inside a container. */
  pids: Set<number>;
  startSec: number;
  /** Its processes' arguments. */
  words: string[];
  cwds: string[];
  /** The files that its stdout and stderr reach. */
  outputs: string[];
  /** The other files that it has open for writing. */
  openFiles: string[];
  /** Its arguments and variables, resolved as paths. They need not exist. */
  namedPaths: string[];
  /** The folders that `TRAINWATCH_LOGDIR` names, which hold only this job's logs. */
  ownFolders: string[];
  pane?: TmuxPane;
}

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export function cluesOf({ root, members: all }: ProcessGroup, table: ProcessTable): Clues {
  const members = all.slice(0, MOST_MEMBERS);
  const cwds = new Map(members.map(({ pid }) => [pid, folderOf(pid)]));
  const resolved = (pathsOf: (member: ScannedProcess) => (string | undefined)[]): string[] =>
    unique(
      members.flatMap((member) => {
        const cwd = cwds.get(member.pid);
        return pathsOf(member).flatMap((path) => (path && (cwd || isAbsolute(path)) ? resolve(cwd ?? '/', path) : []));
      }),
    );
  const written = members.flatMap(({ pid }) => writtenBy(pid));
  const streams = throughRelays(
    written.filter(({ descriptor }) => descriptor <= 2).map(({ target }) => target),
    table,
  );
  const outputs = streams.filter(isOnDisk);
  return {
    pid: root.pid,
    pids: new Set([...all.map(({ pid }) => pid), ...members.map(({ pid }) => statusOf(pid).ownPid)]),
    startSec: root.startSec,
    words: unique(members.flatMap(({ words }) => words.slice(1))),
    cwds: unique([...cwds.values()].flatMap((cwd) => cwd ?? [])).filter(isOnDisk),
    outputs,
    openFiles: unique(written.map(({ target }) => target)).filter((path) => isOnDisk(path) && !outputs.includes(path)),
    namedPaths: resolved(pathsNamedBy).filter(isOnDisk).slice(0, MOST_NAMED_PATHS),
    ownFolders: resolved(({ variables }) => [variables.TRAINWATCH_LOGDIR]),
    pane: outputs.length === 0 ? paneOf(members, streams, table) : undefined,
  };
}

const isOnDisk = (target: string): boolean => target.startsWith('/') && !NOT_ON_DISK.test(target);

const writtenBy = (pid: number): ReturnType<typeof descriptorsOf> =>
  descriptorsOf(pid).filter(({ descriptor, target }) =>
    descriptor <= 2 ? descriptor > 0 : isOnDisk(target) && isOpenForWriting(pid, descriptor),
  );

/** Adds where each pipe leads, as in `python train.py | tee train.log`. */
function throughRelays(targets: string[], table: ProcessTable): string[] {
  const reached = new Set(targets);
  if (!targets.some((target) => target.startsWith('pipe:'))) return [...reached];
  const relays = [...table.values()]
    .filter(({ words }) => isRelay(programOf(words)))
    .map(({ pid }) => ({ pid, input: descriptorsOf(pid).find(({ descriptor }) => descriptor === 0)?.target }));
  for (const pipe of reached)
    for (const { pid } of pipe.startsWith('pipe:') ? relays.filter(({ input }) => input === pipe) : [])
      for (const { descriptor, target } of writtenBy(pid)) if (descriptor !== 2) reached.add(target);
  return [...reached];
}

function pathsNamedBy({ words, variables, role, trains }: ScannedProcess): (string | undefined)[] {
  const { TENSORBOARD_LOG_DIR, WANDB_DIR, MLFLOW_TRACKING_URI, TORCHELASTIC_ERROR_FILE } = variables;
  // `--output_dir out`, `--output_dir=out` and Hydra's `trainer.dir=out`.
  const values = trains || role === 'launcher' ? words.slice(1).map((word) => word.replace(/^[\w.+-]+=/, '')) : [];
  return [
    TENSORBOARD_LOG_DIR,
    WANDB_DIR,
    // `<log dir>/<run id>/attempt_0/1/error.json`
    TORCHELASTIC_ERROR_FILE && dirname(dirname(dirname(TORCHELASTIC_ERROR_FILE))),
    ...[MLFLOW_TRACKING_URI ?? '', ...values]
      .map((value) => value.replace(/^(?:file:(?:\/\/)?|sqlite:\/\/\/)/, ''))
      .filter((value) => !/^-|^[\d.e-]+$|:\/\/|\n/.test(value)),
  ];
}

function paneOf(members: ScannedProcess[], streams: string[], table: ProcessTable): TmuxPane | undefined {
  const terminal = streams.find((target) => target.startsWith('/dev/pts/'));
  const { TMUX, TMUX_PANE } = members.find(({ variables }) => variables.TMUX_PANE)?.variables ?? {};
  if (!terminal || !TMUX || !TMUX_PANE || !/^%\d+$/.test(TMUX_PANE)) return undefined;
  const typed = [members[0]!, ...ancestorsOf(members[0]!, table).slice(0, 2)].flatMap(({ words }) => {
    const script = words.slice(1).findLast((word) => /\.(?:py|sh)$/.test(word));
    return script === undefined ? [] : basename(script);
  });
  // `/tmp/tmux-1000/default,4711,0`
  return { socket: TMUX.replace(/,\d+,\d+$/, ''), id: TMUX_PANE, terminal, typed };
}
