// Keeps a table of this user's processes. A scan reads only those that are new, or due for another look.
import { allPids, argumentsOf, ownerOf, type ProcessEntry, processAt } from '../process-table.ts';
import { addressPagesOf, hasTrainingLibrary, type Variables, variablesOf } from './readings.ts';
import { type Role, roleOf } from './roles.ts';

/** A process is looked at again after this share of its age: a job loads its libraries early. */
const DELAY_PER_AGE = 0.25;
/** A small process can only become a job by running another program, which few do. */
const SMALL_DELAY_PER_AGE = 2;
const LONGEST_DELAY_SEC = 60;
/** A process with fewer pages than this cannot hold a training library, so its memory maps are not read. */
const FEWEST_PAGES = 2048;

export interface ScannedProcess extends ProcessEntry {
  words: string[];
  role: Role;
  /** Whether it is on a GPU, or has a training library loaded. */
  trains: boolean;
  /** Empty unless it trains. */
  variables: Variables;
}

export type ProcessTable = ReadonlyMap<number, ScannedProcess>;

export class ProcessScanner {
  private readonly table = new Map<number, ScannedProcess>();
  /** Other users' processes are here too, so that they are not asked about at each scan. */
  private readonly looks = new Map<number, { dueSec: number; pages?: number }>();

  /** `namedPid` is read whoever owns it. */
  constructor(private readonly namedPid?: number) {}

  scan(nowSec: number): ProcessTable {
    const pids = new Set(allPids());
    for (const pid of this.looks.keys()) {
      if (pids.has(pid)) continue;
      this.looks.delete(pid);
      this.table.delete(pid);
    }
    for (const pid of pids) if (nowSec >= (this.looks.get(pid)?.dueSec ?? -Infinity)) this.look(pid, nowSec);
    return this.table;
  }

  private look(pid: number, nowSec: number): void {
    const before = this.table.get(pid);
    const isOurs = before !== undefined || pid === this.namedPid || ownerOf(pid) === process.getuid?.();
    const pages = isOurs ? addressPagesOf(pid) : 0;
    const isSame = before !== undefined && !before.trains && pages === this.looks.get(pid)?.pages;
    const scanned = isSame ? before : isOurs ? this.read(pid, before, pages) : undefined;
    if (scanned) this.table.set(pid, scanned);
    else this.table.delete(pid);
    const ageSec = scanned ? nowSec - scanned.startSec : Infinity;
    const delayPerAge =
      pages < FEWEST_PAGES && !/python/.test(scanned?.words[0] ?? '') ? SMALL_DELAY_PER_AGE : DELAY_PER_AGE;
    // Spread by id, so that the processes of the first scan do not all fall due together.
    const delaySec = Math.min(delayPerAge * ageSec, LONGEST_DELAY_SEC * (0.5 + (pid % 64) / 128));
    this.looks.set(pid, { dueSec: scanned?.trains ? nowSec : nowSec + delaySec, pages });
  }

  private read(pid: number, before: ScannedProcess | undefined, pages: number): ScannedProcess | undefined {
    const entry = processAt(pid);
    if (!entry) return undefined;
    if (before?.trains && before.startTicks === entry.startTicks) return { ...before, parentPid: entry.parentPid };
    const words = argumentsOf(pid);
    const role = roleOf(words);
    const trains = role === 'other' && pages >= FEWEST_PAGES && hasTrainingLibrary(pid);
    return { ...entry, words, role, trains, variables: trains ? variablesOf(pid) : {} };
  }
}
