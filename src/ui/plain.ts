// The status as lines of plain text, for batch logs and screen readers.

import type { Snapshot } from '../model/snapshot.ts';
import type { Finding } from '../model/verdict.ts';
import { isUnderWay } from '../model/verdict.ts';
import { formatClock, formatNumber, plural } from '../wording/quantities.ts';
import { slurmWords } from '../wording/slurm.ts';
import { printable } from '../wording/text.ts';
import { etaWords, findingSentences, positionWords, rateWords, stepTimeWords } from '../wording/verdict.ts';

const FIRST_REST_SEC = 5;
const LONGEST_REST_SEC = 60;

/** A line when the state changes, and while the job is alive, at growing intervals. */
export class PlainStatus {
  private headline?: string;
  private dueSec = -Infinity;
  private restSec = FIRST_REST_SEC;

  constructor(private readonly intervalSec?: number) {}

  lineFor(snapshot: Snapshot, nowSec: number): string | undefined {
    const { verdict, job, slurm, problems } = snapshot;
    if (!verdict || snapshot.loading) return undefined;
    const headline = [job?.key, verdict.state, slurm?.job?.state, problems.total > 0].join();
    if (headline === this.headline && !(isUnderWay(verdict.state) && nowSec >= this.dueSec)) return undefined;
    this.restSec = headline === this.headline ? Math.min(LONGEST_REST_SEC, 2 * this.restSec) : FIRST_REST_SEC;
    this.headline = headline;
    this.dueSec = nowSec + (this.intervalSec ?? this.restSec);
    return stamped(statusOf(snapshot, nowSec), nowSec);
  }
}

export const findingLine = (finding: Finding, nowSec: number, otherJob?: string): string =>
  stamped(
    `${otherJob === undefined ? '' : `${otherJob}: `}${finding.severity} ${finding.code}: ${findingSentences(finding)}`,
    nowSec,
  );

const stamped = (text: string, nowSec: number): string =>
  `${new Date(nowSec * 1000).toTimeString().slice(0, 8)} ${printable(text).replaceAll('≈', 'about ').replaceAll('µs', 'us')}`;

function statusOf({ job, verdict, slurm, problems }: Snapshot, nowSec: number): string {
  const { state, stepUnit, loss, speed, etaSec, throughput, isQuiet } = verdict!;
  const parts = [
    job && job.name !== '.' ? `${job.name}: ${state}` : state,
    positionWords(verdict!),
    loss !== undefined && `loss ${formatNumber(loss)}`,
    speed && stepTimeWords(speed, stepUnit),
    rateWords(throughput, undefined)[0],
    state === 'running' && etaSec !== undefined && etaWords(etaSec, nowSec)[0],
    (isQuiet || state !== 'running') && job && `data ${formatClock(nowSec - job.lastDataSec)} old`,
    slurm?.job && `Slurm ${slurmWords(slurm.job, nowSec)[0]}`,
    problems.total > 0 && `${plural(problems.total, 'problem')} in the logs`,
  ];
  return parts.filter(Boolean).join(', ');
}
