// For the commands that read once and exit.
import { type LogOptions, Logs } from '../engine/logs.ts';
import { howToLog, LOOKED_FOR } from '../model/advice.ts';
import { describeProblem } from '../model/problem.ts';
import { formatCount } from '../model/quantities.ts';
import { UsageError, warn } from './exit.ts';

const PROBLEMS_PRINTED = 20;

export async function readLogs(options: LogOptions): Promise<Logs> {
  const logs = new Logs(options);
  if (options.readsStdin) await logs.readPipe(process.stdin);
  logs.readAll(Date.now() / 1000);
  const missing = logs.tails.findIndex((tail) => !tail.rootExists && tail.problems.length === 0);
  if (missing >= 0) throw new UsageError(`${logs.logdirs[missing]}: no such file or directory`);
  return logs;
}

export function warnOfProblems({ problems }: Logs): void {
  for (const problem of problems.slice(0, PROBLEMS_PRINTED)) warn(describeProblem(problem));
  const rest = problems.length - PROBLEMS_PRINTED;
  if (rest > 0) warn(`${formatCount(rest)} more problems: "stats --json" lists them`);
}

/** Not for console logs, whose last line is usually a progress bar. */
export function warnOfHeldLines({ store }: Logs): void {
  const notes = store.files.flatMap(({ note, origin }) => (note && origin.format !== 'console' ? note : []));
  for (const note of notes.slice(0, PROBLEMS_PRINTED)) warn(describeProblem(note));
}

export function requireData(logs: Logs): void {
  if (logs.store.runs.length > 0) return;
  const place = logs.logdirs.join(', ') || 'standard input';
  throw new UsageError(`no metrics or spans in ${place}. Looked for ${LOOKED_FOR}. ${howToLog(logs.logdirs[0])[0]}`);
}
