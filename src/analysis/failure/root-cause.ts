// Sorts the incidents of a job's latest attempt, from all its files and ranks, into one cause and its fallout.
import type { FailureRole } from '../../conventions/failures.ts';
import type { Classified } from './classified.ts';
import { type Wait, waitIn } from './time-outs.ts';

export interface Failure {
  cause: Classified;
  /** The rank at fault. In a time-out this is the rank that was waited for, not the one that reported `cause`. */
  rank?: number;
  host?: string;
  /** A line that explains the cause, such as a kernel's failed assertion. */
  hint?: Classified;
  /** Set for a time-out. */
  wait?: Wait;
  /** The other ranks that raised the very same error. */
  sameRanks: number[];
  fallout: Classified[];
  /** The only sign of failure is a traceback that the program may have caught. */
  mayBeCaught: boolean;
}

/** Causes first. Within a role, the first incident is the cause of the others. */
const ROLE_ORDER: readonly FailureRole[] = ['outside', 'root', 'stop', 'waiter', 'fallout', 'echo'];

/** `incidents` are in the order of their files, and of their lines. `rankCount` is as far as the logs show it. */
export function rootCauseOf(incidents: readonly Classified[], rankCount: number): Failure | undefined {
  const all = withRanksAndHosts(incidents);
  const fatal = all.filter(({ incident }) => incident.kind !== 'hint');
  if (fatal.length === 0) return undefined;

  const first = fatal.reduce((best, each) => (comesBefore(each, best, fatal) ? each : best));
  const hint = all.find(({ incident, signature }) => incident.kind === 'hint' && signature.role !== 'echo');
  const cause = explained(withLocation(firstSeenAmongEquals(first, fatal), fatal), hint);
  const wait = cause.signature.role === 'waiter' ? waitIn(all, rankCount) : undefined;
  const isVictim = cause.signature.role !== 'root' && cause.signature.role !== 'echo';
  const rank = wait ? wait.culprit : isVictim ? undefined : cause.rank;
  const others = fatal.filter(({ incident }) => incident !== cause.incident);
  const same = others.filter((each) => each.rank !== undefined && each.rank !== cause.rank && isSameError(each, cause));
  return {
    cause,
    rank,
    host: hostOf(rank, isVictim ? undefined : cause, all),
    hint,
    wait,
    sameRanks: [...new Set(same.map((each) => each.rank!))],
    fallout: others,
    mayBeCaught: fatal.every(({ incident }) => incident.mayBeCaught),
  };
}

function hostOf(
  rank: number | undefined,
  culprit: Classified | undefined,
  all: readonly Classified[],
): string | undefined {
  // A line with only srun's label is that task's own.
  const task =
    culprit?.incident.rank === undefined ? (culprit?.incident.task ?? culprit?.incident.localRank) : undefined;
  const isCulprits = (each: Classified): boolean =>
    each.incident.task === undefined ? rank !== undefined && each.rank === rank : each.incident.task === task;
  return all.find((each) => each.host !== undefined && isCulprits(each))?.host;
}

/** torchrun first names a process by its id and local rank, and only in its summary by its rank and host. */
function withRanksAndHosts(incidents: readonly Classified[]): Classified[] {
  const byPid = new Map(
    incidents
      .filter(({ incident, rank }) => incident.pid !== undefined && rank !== undefined)
      .map((each) => [each.incident.pid, each]),
  );
  const isOneNode = !incidents.some(
    ({ incident: { localRank }, rank }) => localRank !== undefined && rank !== undefined && localRank !== rank,
  );
  return incidents.map((each) => {
    if (each.rank !== undefined) return each;
    const named = byPid.get(each.incident.pid);
    return {
      ...each,
      rank: named?.rank ?? (isOneNode ? each.incident.localRank : undefined),
      host: each.host ?? named?.host,
    };
  });
}

function roleOf({ signature, incident }: Classified, all: readonly Classified[]): FailureRole {
  if (incident.kind !== 'exit' || signature.role === 'echo') return signature.role;
  // A launcher ends the other ranks with SIGTERM, and with SIGKILL if they hang on.
  const isClearingUp =
    incident.isFirstSeen === false ||
    (signature.role === 'stop' && incident.isFirstSeen === undefined && all.length > 1);
  return isClearingUp && signature.name !== 'crash' ? 'echo' : signature.role;
}

function comesBefore(a: Classified, b: Classified, all: readonly Classified[]): boolean {
  const [roleA, roleB] = [roleOf(a, all), roleOf(b, all)];
  // A signal sets off errors of its own, as in loader workers, and a crash is followed by signals: so order decides.
  const areRootAndStop = roleA !== roleB && [roleA, roleB].every((role) => role === 'root' || role === 'stop');
  if (areRootAndStop && a.file === b.file && !b.incident.mayBeCaught) return lineOf(a) < lineOf(b);
  if (roleA !== roleB) return ROLE_ORDER.indexOf(roleA) < ROLE_ORDER.indexOf(roleB);
  if (Boolean(a.incident.mayBeCaught) !== Boolean(b.incident.mayBeCaught) && !isSameError(a, b))
    return !a.incident.mayBeCaught;
  if (a.file === b.file) return lineOf(a) < lineOf(b);
  if (a.wallSec !== undefined && b.wallSec !== undefined && a.wallSec !== b.wallSec) return a.wallSec < b.wallSec;
  return detailOf(a) > detailOf(b);
}

const lineOf = ({ incident }: Classified): number => incident.line ?? 0;

/**
 * Ranks reports by how much they tell: an error beats an exit, then a known cause, a location and a log line each
 * count.
 */
const detailOf = ({ incident, signature, location }: Classified): number =>
  8 * Number(incident.kind !== 'exit') +
  4 * Number(signature.cause !== 'exception') +
  2 * Number(location !== undefined) +
  Number(incident.line !== undefined);

const isSameError = (a: Classified, b: Classified): boolean =>
  a.incident.kind === b.incident.kind &&
  a.text.replace(/[\d.]+/g, '').slice(0, 60) === b.text.replace(/[\d.]+/g, '').slice(0, 60);

/** Where ranks fail alike, or their tracebacks bear no rank, the launcher knows which was first. */
function firstSeenAmongEquals(cause: Classified, all: readonly Classified[]): Classified {
  const seen = all.find(({ incident, rank }) => incident.isFirstSeen && rank !== undefined);
  if (!seen || cause.signature.role !== 'root') return cause;
  const own = all.find((each) => each.rank === seen.rank && isSameError(each, cause));
  if (own) return own;
  // If a rank reported a lost peer or a time-out, the first to exit may be that one, so the error is not given to it.
  const hasOtherError = all.some(
    ({ incident, signature }) =>
      incident.kind !== 'exit' && (signature.role === 'fallout' || signature.role === 'waiter'),
  );
  const twin = all.find((each) => each.rank !== undefined && isSameError(each, cause));
  return cause.rank !== undefined ? cause : (twin ?? (hasOtherError ? cause : { ...cause, rank: seen.rank }));
}

/** A launcher says that a rank crashed, and the rank's own report says where. */
function withLocation(cause: Classified, all: readonly Classified[]): Classified {
  const isAlike = (each: Classified): boolean =>
    each.signature.name === cause.signature.name && each.location !== undefined;
  const own = all.find((each) => isAlike(each) && (each.rank === cause.rank || each.rank === undefined));
  const twin =
    cause.rank === undefined ? all.find((each) => each.rank !== undefined && isSameError(each, cause)) : undefined;
  return { ...cause, location: cause.location ?? own?.location, rank: cause.rank ?? twin?.rank };
}

/** `DataLoader worker exited unexpectedly` after a bus error is a lack of shared memory. */
function explained(cause: Classified, hint: Classified | undefined): Classified {
  const isVague = cause.signature.cause === 'exception' || cause.signature.cause === 'signal';
  const isCause = hint?.signature.role === 'root' && hint.signature.cause !== 'exception';
  return isVague && isCause && cause.signature.role !== 'stop' ? { ...cause, signature: hint.signature } : cause;
}
