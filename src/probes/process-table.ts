// This user's processes, as /proc lists them. Without /proc there are none.
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { orUnknown } from './or-unknown.ts';

/** Linux counts a process's start in hundredths of a second. */
const TICKS_PER_SEC = 100;
const CPU_FIELDS = [11, 12];
const START_FIELD = 19;
const MOST_DESCRIPTORS = 512;
const ACCESS_MODE = 0o3;

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  /** With the id, it tells a process from a later one that got the same id. */
  startTicks: number;
  startSec: number;
  isSuspended: boolean;
  /** In user and kernel mode together. */
  cpuSec: number;
}

/** Empty if it cannot be read. */
export const procFile = (pid: number, name: string): string =>
  orUnknown(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';

export const procLink = (pid: number, name: string): string | undefined =>
  orUnknown(() => readlinkSync(`/proc/${pid}/${name}`));

/** A path as a descriptor's link spells it. */
export const realPathOf = (path: string): string => orUnknown(() => realpathSync(path)) ?? path;

export const allPids = (): number[] =>
  (orUnknown(() => readdirSync('/proc')) ?? []).map(Number).filter(Number.isInteger);

/** Missing once it has exited, even if its parent has yet to collect it. */
export function processAt(pid: number): ProcessEntry | undefined {
  const stat = orUnknown(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  // `812 (my job) S 1 812 ...`: the name may hold spaces and brackets, so fields count from the last `)`.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z' || fields[0] === 'X') return undefined;
  const startTicks = Number(fields[START_FIELD]);
  const startSec = Date.now() / 1000 - uptime() + startTicks / TICKS_PER_SEC;
  const cpuSec = CPU_FIELDS.reduce((sum, at) => sum + Number(fields[at]), 0) / TICKS_PER_SEC;
  return { pid, parentPid: Number(fields[1]), startTicks, startSec, cpuSec, isSuspended: /^t$/i.test(fields[0]!) };
}

export const isStillThere = ({ pid, startTicks }: ProcessEntry): boolean => processAt(pid)?.startTicks === startTicks;

export const ownerOf = (pid: number): number | undefined => orUnknown(() => statSync(`/proc/${pid}`).uid);

export const pidsOfUser = (): number[] => allPids().filter((pid) => ownerOf(pid) === process.getuid?.());

export const argumentsOf = (pid: number): string[] => procFile(pid, 'cmdline').split('\0').filter(Boolean);

/** The named variables in the text of `/proc/<pid>/environ`. No others are kept, since they may be secrets. */
export function variablesIn<Name extends string>(
  environ: string,
  names: readonly Name[],
): Partial<Record<Name, string>> {
  const entries = environ.split('\0');
  const variables: Partial<Record<Name, string>> = {};
  for (const name of names) {
    const value = entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
    if (value) variables[name] = value;
  }
  return variables;
}

export const folderOf = (pid: number): string | undefined => procLink(pid, 'cwd');

/** Each open descriptor, with its path or a name such as `pipe:[4711]`. */
export function descriptorsOf(pid: number): { descriptor: number; target: string }[] {
  const numbers = (orUnknown(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map(Number).sort((a, b) => a - b);
  return numbers.slice(0, MOST_DESCRIPTORS).flatMap((descriptor) => {
    const target = procLink(pid, `fd/${descriptor}`);
    return target === undefined ? [] : { descriptor, target };
  });
}

export function isOpenForWriting(pid: number, descriptor: number): boolean {
  // `flags:	0102001`, in octal.
  const info = procFile(pid, `fdinfo/${descriptor}`);
  return (Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? '0', 8) & ACCESS_MODE) !== 0;
}
