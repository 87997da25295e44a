// How the attempts before the latest died.

import { attemptInPath } from '../../conventions/folders.ts';
import type { EarlierDeath } from '../../model/incident.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Run } from '../../store/run.ts';
import { classifyIn } from '../failure/classified.ts';
import { type Failure, rootCauseOf } from '../failure/root-cause.ts';
import { trainingEvidenceIn } from '../failure/training-evidence.ts';
import { currentOutcomeFiles, rankCountOf } from '../health/outcome.ts';
import type { JobFacts } from '../job-facts.ts';
import { type Attempt, attemptAt, dateOf } from './attempts.ts';

export interface Death {
  failure: Failure;
  attempt: number;
  /** Whether the steps show a restart after it. If not, it came before its attempt's first step or between two steps. */
  endsAttempt: boolean;
  step?: number;
  wallSec?: number;
}

interface Report extends EarlierDeath, Omit<Death, 'failure'> {
  file: FileLog;
}

/** `sharedRuns` are folders above several jobs, whose old errors may be any of theirs. */
export function earlierDeathsOf(facts: JobFacts, attempts: readonly Attempt[], sharedRuns: ReadonlySet<Run>): Death[] {
  const { job } = facts;
  const files = [...job.contextRuns.filter((run) => !sharedRuns.has(run)), ...job.runs].flatMap((run) => run.files);
  const current = new Set(currentOutcomeFiles(job));
  const stepsByWriter = new Map(
    files.flatMap((file) => (file.hasData ? [[writerOf(file), file.knownFacts.step]] : [])),
  );

  // The ranks' logs, a launcher's and a trace each tell of the same death.
  const byDeath = new Map<string, Report[]>();
  for (const file of files) {
    const reports = reportsIn(file, current.has(file), stepsByWriter.get(writerOf(file)), facts, attempts);
    for (const [at, report] of reports.entries()) {
      const keyOf = ({ attempt, endsAttempt, step }: Report): string => `${attempt} ${endsAttempt || step}`;
      const key = `${keyOf(report)} ${reports.slice(0, at).filter((other) => keyOf(other) === keyOf(report)).length}`;
      if (!byDeath.get(key)?.push(report)) byDeath.set(key, [report]);
    }
  }
  const rankCount = rankCountOf(job);
  return [...byDeath.values()].flatMap((reports) => deathFrom(reports, rankCount) ?? []);
}

/** The same for `slurm-7.out` and `slurm-7.err`. */
const writerOf = ({ origin }: FileLog): string => origin.path.replace(/\.(out|err|log)$/, '');

function reportsIn(
  file: FileLog,
  isCurrent: boolean,
  lastStep: number | undefined,
  { axis, loggingInterval = 1 }: JobFacts,
  attempts: readonly Attempt[],
): Report[] {
  const { knownFacts, origin } = file;
  const { outcome, earlierDeaths = [] } = knownFacts;
  const isOnSameClock = (origin.traits.isConsole === true) === (axis?.traits.isConsole === true);
  const isStray = origin.traits.isConsole && file.holdsOnlyFailure && trainingEvidenceIn(file) === 'other program';
  const last: (EarlierDeath & { step?: number; wallSec?: number })[] =
    outcome?.state === 'failed' && outcome.incidents && !isCurrent && !isStray
      ? [{ incidents: outcome.incidents, isSure: !origin.traits.isConsole, step: lastStep, wallSec: outcome.endedSec }]
      : [];
  const ended = attempts.slice(0, -1);
  let next = 0;
  return [...(earlierDeaths as typeof last), ...last].flatMap((death): Report | [] => {
    const step = death.incidents.find((incident) => incident.step !== undefined)?.step ?? death.step;
    const loggedSec = death.wallSec ?? death.incidents.find((incident) => incident.wallSec)?.wallSec;
    const wallSec = isOnSameClock ? dateOf(loggedSec) : undefined;
    const stoppedThere = ({ lastStep }: Attempt, at: number): boolean =>
      at >= next &&
      lastStep !== undefined &&
      step !== undefined &&
      step >= lastStep &&
      step <= lastStep + loggingInterval;
    const byTime = attemptAt(attempts, wallSec);
    // Without a time or a step, only a log's own last error is taken for the end of an attempt.
    const byName = attemptInPath(origin.path) ?? (ended.length === 1 && last.includes(death) ? 0 : -1);
    const attempt = byTime ?? (step !== undefined ? ended.findIndex(stoppedThere) : file.hasData ? -1 : byName);
    const isAfterSteps = byTime === undefined || wallSec! >= (ended[attempt]?.lastStepSec ?? Infinity) - 1;
    if (ended[attempt] && isAfterSteps) {
      // A job that dies at the same step each time has one death for each attempt.
      if (death.isSure || ended.some((later, at) => at > attempt && stoppedThere(later, at))) next = attempt + 1;
      return { ...death, file, attempt, endsAttempt: true, step, wallSec };
    }
    return death.isSure ? { ...death, file, attempt: byTime ?? next, endsAttempt: false, step, wallSec } : [];
  });
}

function deathFrom(reports: Report[], rankCount: number): Death | undefined {
  const incidents = reports.flatMap(({ file, incidents }) => classifyIn(file, incidents, rankCount));
  const whole = rootCauseOf(incidents, rankCount);
  if (!whole) return undefined;
  // With some ranks' lines dropped, neither their number nor who was silent is known.
  const failure = reports.some(({ isPartial }) => isPartial)
    ? { ...whole, sameRanks: [], fallout: [], ...(whole.wait && { wait: undefined, rank: undefined, host: undefined }) }
    : whole;
  const { attempt, endsAttempt } = reports[0]!;
  const wallSec = reports.flatMap((report) => report.wallSec ?? []).sort((a, b) => a - b)[0];
  return { failure, attempt, endsAttempt, wallSec, step: reports.find(({ step }) => step !== undefined)?.step };
}
