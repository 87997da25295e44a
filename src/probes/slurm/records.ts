// Reads what scontrol and sacct print. Both are asked for times as Unix seconds.
import { posix } from 'node:path';
import type { SlurmJob, SlurmStatus } from '../../model/slurm.ts';

const FAILURES: Record<string, string> = {
  TIMEOUT: 'Slurm ended it at its time limit',
  DEADLINE: 'Slurm ended it at its deadline, a time limit',
  OUT_OF_MEMORY: 'Slurm killed it for running out of memory',
  CANCELLED: 'it was cancelled',
  PREEMPTED: 'it was preempted',
  NODE_FAIL: 'a node failed',
  BOOT_FAIL: 'a node failed to boot',
};

/** Slurm prints a job's flag, such as COMPLETING or SIGNALING, in place of its state. Any other state is `queued`. */
const STATUSES: Record<string, SlurmStatus> = {
  RUNNING: 'running',
  RESIZING: 'running',
  SIGNALING: 'running',
  COMPLETING: 'ending',
  STAGE_OUT: 'ending',
  COMPLETED: 'completed',
  FAILED: 'failed',
};

/** While a job is still COMPLETING, its `Reason` already tells which state it will end in. */
const STATES_BY_REASON: Record<string, string> = {
  NonZeroExitCode: 'FAILED',
  RaisedSignal: 'FAILED',
  TimeLimit: 'TIMEOUT',
  OutOfMemory: 'OUT_OF_MEMORY',
};

/** Fields whose value may hold spaces, and so runs to the end of the line: `   WorkDir=/home/a/my runs`. */
const WHOLE_LINE = /^\s*(Command|WorkDir|StdErr|StdIn|StdOut|Comment|AdminComment|SubmitLine)=(.*)$/;
/** What Slurm puts for the task id of a job that has none: one outside any array, or an array's tasks still to come. */
const NO_TASK = '4294967294';

export const SACCT_FIELDS = ['JobID', 'JobIDRaw', 'State', 'ExitCode', 'NodeList', 'Start', 'WorkDir'];
export const SACCT_FILE_FIELDS = ['JobIDRaw', 'StdOut', 'StdErr'];
/** A path may hold `|`. */
export const SACCT_FILE_DELIMITER = '\x1f';

type Fields = Map<string, string>;

/**
 * Parses one record for each job or array task, such as:
 *
 *     JobId=41 JobName=train
 *        JobState=RUNNING Reason=None Dependency=(null)
 *        StdOut=/home/a/slurm-41.out
 */
export function parseScontrol(text: string): SlurmJob[] {
  const records = text.split(/^(?=JobId=)/m).filter((record) => record.startsWith('JobId='));
  return records.map((record) => {
    const fields: Fields = new Map();
    for (const line of record.split('\n')) {
      const whole = WHOLE_LINE.exec(line) ?? / (JobName)=(.*)$/.exec(line);
      const pairs = [...line.slice(0, whole?.index).matchAll(/(?:^|\s)([\w/:]+)=(\S*)/g), ...(whole ? [whole] : [])];
      for (const [, name, value] of pairs) if (!fields.has(name!)) fields.set(name!, value!);
    }
    return jobOf(fields);
  });
}

/**
 * Parses lines of SACCT_FIELDS, such as `41_2|43|CANCELLED by 0|0:15|n[1-2]|1790000000|/home/a`. `files` has lines of
 * SACCT_FILE_FIELDS, which accounting keeps since Slurm 24.05. Without them a job's file is taken to be the default one.
 */
export function parseSacct(text: string, files = ''): SlurmJob[] {
  const fileRows = files.split('\n').map((line) => line.split(SACCT_FILE_DELIMITER));
  const pathsById = new Map(fileRows.map(([rawId, ...paths]) => [rawId, paths]));
  const rows = text.split('\n').map((line) => line.split('|'));
  return rows
    .filter((cells) => cells.length >= SACCT_FIELDS.length)
    .map(([id, rawId, state, exitCode, nodeList, start, ...workDir]) => {
      const [arrayId, taskId] = id!.split('_');
      const [output, errors = ''] = pathsById.get(rawId) ?? [];
      const fields = {
        JobId: rawId!,
        ...(taskId && { ArrayJobId: arrayId!, ArrayTaskId: taskId }),
        JobState: state!.split(' ')[0]!,
        ExitCode: exitCode!,
        NodeList: nodeList!,
        StartTime: start!,
        WorkDir: workDir.join('|'),
        StdOut: output || `slurm-${id}.out`,
        StdErr: errors,
      };
      return jobOf(new Map(Object.entries(fields)));
    });
}

function jobOf(fields: Fields): SlurmJob {
  const text = (name: string): string | undefined => fields.get(name)?.replace(/^(\(null\)|None.*)$/, '') || undefined;
  const printed = text('JobState') ?? 'UNKNOWN';
  const state = (statusOf(printed) === 'ending' && STATES_BY_REASON[text('Reason') ?? '']) || printed;
  const status = statusOf(state);
  const hasStarted = status !== 'queued';
  const task = text('ArrayTaskId');
  const hasLimit = status === 'running' && /^\d/.test(text('TimeLimit') ?? '');
  const isTask = /^\d+$/.test(task ?? '');
  const paths = ['StdOut', 'StdErr'].flatMap((name) => text(name) ?? []).flatMap((path) => expand(path, fields) ?? []);
  const isStillToCome = (path: string): boolean => task !== undefined && !isTask && path.includes(NO_TASK);
  return {
    id: task === undefined ? fields.get('JobId')! : `${fields.get('ArrayJobId')}${isTask ? `_${task}` : ''}`,
    rawId: isTask ? fields.get('JobId') : undefined,
    status,
    state,
    reason:
      status === 'failed' ? (FAILURES[state] ?? exitWords(text('ExitCode'))) : hasStarted ? undefined : text('Reason'),
    nodeList: text('NodeList'),
    startSec: (hasStarted && Number(text('StartTime'))) || undefined,
    limitSec: (hasLimit && Number(text('EndTime'))) || undefined,
    outputs: [...new Set(paths)].filter((path) => path !== '/dev/null' && !isStillToCome(path)),
    otherTasks: 0,
  };
}

function statusOf(state: string): SlurmStatus {
  return STATUSES[state] ?? (Object.hasOwn(FAILURES, state) ? 'failed' : 'queued');
}

function exitWords(exitCode = ''): string {
  const [code = 0, signal = 0] = exitCode.split(':').map(Number);
  return signal > 0 ? `killed by signal ${signal}` : `exit code ${code}`;
}

/**
 * Expands a file name such as `out-%x-%j.txt`. scontrol expands only some patterns itself, depending on its version.
 * A name with the node's in it is unknown until the job has a node.
 */
function expand(pattern: string, fields: Fields): string | undefined {
  if (/%\d*N/.test(pattern.replaceAll('%%', '')) && !fields.has('BatchHost')) return undefined;
  const id = fields.get('JobId');
  const task = fields.get('ArrayTaskId')?.match(/^\d+$/)?.[0] ?? NO_TASK;
  const values: Record<string, string | undefined> = {
    '%': '%',
    A: fields.get('ArrayJobId') ?? id,
    a: task,
    b: task.at(-1),
    J: id,
    j: id,
    N: fields.get('BatchHost'),
    n: '0',
    r: fields.get('Restarts'),
    s: 'batch',
    t: '0',
    u: fields.get('UserId')?.split('(')[0],
    x: fields.get('JobName'),
  };
  const path = pattern.replace(/%(\d*)(.)/g, (all, width: string, letter: string) => {
    const value = values[letter] ?? all;
    return /^\d+$/.test(value) ? value.padStart(Math.min(10, Number(width)), '0') : value;
  });
  return posix.resolve(fields.get('WorkDir') ?? '/', path);
}

/** Picks one task of an array: the one already watched, or else the first by status, running ones first. */
export function chooseTask(tasks: SlurmJob[], watchedId?: string): SlurmJob | undefined {
  const order: SlurmStatus[] = ['running', 'queued', 'ending', 'failed', 'completed'];
  const best = tasks.toSorted(
    (a, b) => order.indexOf(a.status) - order.indexOf(b.status) || a.id.length - b.id.length || (a.id < b.id ? -1 : 1),
  )[0];
  const chosen = tasks.find(({ id, status }) => id === watchedId && (id.includes('_') || status !== 'queued')) ?? best;
  return chosen && { ...chosen, otherTasks: tasks.length - 1 };
}
