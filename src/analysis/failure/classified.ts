// An incident with its meaning: which exception of its chain matters, what that says, and where in the user's code it was.

import { isUsersFile, type KnownSignature, PLAIN_EXCEPTION, signatureOf } from '../../conventions/failures.ts';
import type { Frame, Incident } from '../../model/incident.ts';
import type { FileLog } from '../../store/file-log.ts';
import { nodeOf, rankOf } from '../jobs/job.ts';

export interface Classified {
  incident: Incident;
  /** The log that reports it, as it is named to the user. */
  file: string;
  signature: KnownSignature;
  /** The words that say what happened. */
  text: string;
  location?: Frame;
  rank?: number;
  host?: string;
  wallSec?: number;
}

const SIGNAL_NAMES: Record<string, string> = { 1: 'SIGHUP', 2: 'SIGINT', 3: 'SIGQUIT', 15: 'SIGTERM' };
const meanings = new WeakMap<Incident, { of: string; meaning: Pick<Classified, 'signature' | 'text' | 'location'> }>();

export function classify(
  incident: Incident,
  file: string,
  fileRank: number | undefined,
  fileHost?: string,
): Classified {
  const of = `${incident.text} ${incident.details?.length} ${incident.frames?.length}`;
  if (meanings.get(incident)?.of !== of) meanings.set(incident, { of, meaning: meaningOf(incident) });
  const { rank = fileRank, host = fileHost, wallSec } = incident;
  return { incident, file, ...meanings.get(incident)!.meaning, rank, host, wallSec };
}

/** The rank and host of a file are worth naming only in a job of several ranks. */
export function classifyIn(file: FileLog, incidents: readonly Incident[], rankCount: number): Classified[] {
  const [rank, host] = rankCount > 1 ? [rankOf(file), nodeOf(file)] : [];
  return incidents.map((incident) => classify(incident, file.origin.name, rank, host));
}

function meaningOf({
  kind,
  text,
  frames = [],
  earlier = [],
  details = [],
}: Incident): Pick<Classified, 'signature' | 'text' | 'location'> {
  const chain = [...earlier, { text, frames }].map((raised) => ({ ...raised, signature: signatureOf(raised.text) }));
  const last = chain.at(-1)!;
  // A full disk or a killed worker raises first, and the clean-up then raises something that says less.
  const chosen =
    chain.find(({ signature }) => signature.cause !== 'exception' || signature.name === 'loader killed') ?? last;
  const location = [chosen, ...chain]
    .map((raised) => raised.frames.find(({ file }) => isUsersFile(file)))
    .find(Boolean);
  // TensorFlow's first line only counts errors, and NCCL's only says that there was one.
  const isVague =
    kind === 'exception' &&
    (chosen.signature === PLAIN_EXCEPTION ||
      chosen.text.includes('root error(s)') ||
      chosen.signature.role === 'fallout');
  const detail = isVague ? details.find((line) => saysMore(signatureOf(line))) : undefined;
  if (detail !== undefined)
    return { signature: signatureOf(detail), text: `${chosen.text} ${detail.trim()}`, location };
  return { signature: chosen.signature, text: quoted(chosen.text, chosen.signature, kind), location };
}

const saysMore = ({ role, cause, alone }: KnownSignature): boolean =>
  role === 'root' && cause !== 'exception' && cause !== 'signal' && alone !== 'message';

function quoted(text: string, { pattern }: KnownSignature, kind: Incident['kind']): string {
  const signal = SIGNAL_NAMES[/SignalException: Process \d+ got signal: (\d+)$/.exec(text)?.[1] ?? ''];
  if (signal) return `its launcher got ${signal}`;
  const match = kind === 'exception' ? undefined : pattern.exec(text);
  if (!match || /^(?:killed by|exit code)/.test(text)) return text;
  return (match.slice(1).find((group) => group !== undefined) ?? text.slice(match.index))
    .replace(/\. Some of the step.*/, '')
    .trim();
}
