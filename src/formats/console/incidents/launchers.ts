// What torchrun, DeepSpeed, Lightning and mpirun say of the processes that they started.

import type { Incident } from '../../../model/incident.ts';
import { findDate } from '../../framing/dates.ts';
import { asFinite } from '../../framing/json.ts';

const SIGNALS = 'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM'.split(' ');
/** `failed (exitcode: -9) local_rank: 2 (pid: 4102) of binary: python` */
const FIRST_FAILED = /failed \(exitcode: (-?\d+)\) local_rank: (\d+) \(pid: (\d+)\)/;
const DEEPSPEED = /sigkill_handler\].*exits with return code = (-?\d+)/;
/** `[rank: 1] Child process with PID 4102 terminated with code -9.` */
const LIGHTNING = /\[rank: (\d+)\] Child process with PID (\d+) terminated with code (-?\d+)/;
const MPIRUN = /noticed that process rank (\d+) with PID (\d+) on node (\S+) exited on signal (\d+)/;
/** One line of torchrun's closing summary: `  rank      : 9 (local_rank: 1)`. */
const SUMMARY_FIELD = /^ +(time|host|rank|exitcode) *: (.*)/;

export const LAUNCHER_PREFILTER =
  /exitcode|sigkill_handler|Child process with|noticed that process|^Root Cause|^Failures:|^ +(?:time|host|rank) +: /;

/** A negative code is a signal. */
const exitWords = (code: number): string =>
  code < 0 ? `killed by ${SIGNALS[-code - 1] ? `SIG${SIGNALS[-code - 1]}` : `signal ${-code}`}` : `exit code ${code}`;

export class Launchers {
  private summary?: { isRootCause: boolean; fields: Record<string, string> };

  read(text: string): Incident | undefined {
    const [, code, localRank, pid] = FIRST_FAILED.exec(text) ?? DEEPSPEED.exec(text) ?? [];
    if (code !== undefined) {
      const process = localRank === undefined ? {} : { localRank: Number(localRank), pid: Number(pid) };
      return { kind: 'exit', text: exitWords(Number(code)), isFirstSeen: true, ...process };
    }
    const child = LIGHTNING.exec(text);
    if (child) return firstExit(child, Number(child[3]));
    const task = MPIRUN.exec(text);
    if (task) return { ...firstExit(task, -Number(task[4])), host: task[3] };
    if (/^(?:Root Cause \(first observed|Failures:)/.test(text))
      this.summary = { isRootCause: text[0] === 'R', fields: {} };
    const [, name, value] = SUMMARY_FIELD.exec(text) ?? [];
    if (!this.summary || name === undefined) return undefined;
    this.summary.fields[name] = value!;
    return name === 'exitcode' ? entryOf(this.summary.fields, this.summary.isRootCause) : undefined;
  }
}

function firstExit([, rank, pid]: RegExpExecArray, code: number): Incident {
  return { kind: 'exit', text: exitWords(code), isFirstSeen: true, rank: Number(rank), pid: Number(pid) };
}

function entryOf(
  { time = '', host, rank = '', exitcode = '' }: Record<string, string>,
  isFirstSeen: boolean,
): Incident {
  const numbersIn = (text: string): number[] => text.match(/-?\d+/g)?.map(Number) ?? [];
  const [[globalRank, localRank], [code = 1, pid]] = [numbersIn(rank), numbersIn(exitcode)];
  return {
    kind: 'exit',
    text: exitWords(code),
    rank: globalRank,
    localRank,
    host: host === 'localhost' ? undefined : host,
    pid,
    wallSec: asFinite(findDate(time.replace('_', ' '))),
    isFirstSeen,
  };
}
