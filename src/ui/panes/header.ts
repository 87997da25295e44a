// The top of the screen: which job, how fresh its data is, how far along and how fast.
import {
  formatBytesOf,
  formatClock,
  formatCount,
  formatDuration,
  formatPercent,
  formatRate,
  plural,
} from '../../model/quantities.ts';
import type { JobView, Snapshot } from '../../model/snapshot.ts';
import type { Moment } from '../moment.ts';
import { critical, faint, good, strong, warning } from '../text/style.ts';
import { cutMiddle, joinFitting, safe, spread, widthOf } from '../text/width.ts';

/** The engine answers every couple of seconds, unless a read is stuck. */
const READER_SILENCE_SEC = 6;
const FRESH_SEC = 10;
const SHORTEST_NAME = 12;

export const SEPARATOR = faint(' · ');

export function titleLine(snapshot: Snapshot, width: number, moment: Moment): string {
  const status = joinFitting(statusParts(snapshot, moment), SEPARATOR, width - SHORTEST_NAME);
  const room = width - widthOf(status) - 1;
  const name = strong(cutMiddle(safe(titleOf(snapshot)), room));
  const others = snapshot.jobCount > 1 && faint(`1 of ${plural(snapshot.jobCount, 'job')}`);
  return spread(joinFitting([name, others], '  ', room), status, width);
}

function titleOf({ logdirs, job }: Snapshot): string {
  if (job && logdirs.length > 1) return job.name;
  const paths = logdirs.map(({ path }) => path.replace(/(.)\/+$/, '$1')).join(' ') || 'standard input';
  if (!job || job.name === '.') return paths;
  return paths === '.' ? job.name : `${paths}/${job.name}`;
}

function statusParts({ job, loading }: Snapshot, { nowSec, snapshotAgeSec }: Moment): (string | undefined)[] {
  if (snapshotAgeSec > READER_SILENCE_SEC) {
    return [critical(`▲ reading stuck for ${formatClock(snapshotAgeSec)}`), 'is the file system hung?'];
  }
  if (loading) {
    const { readBytes, totalBytes } = loading;
    if (totalBytes === 0) return [warning('looking for logs')];
    return [warning(`reading ${formatPercent(readBytes / totalBytes)}`), formatBytesOf(readBytes, totalBytes)];
  }
  if (!job) return [faint('○ waiting')];
  const ageSec = nowSec - job.lastDataSec;
  return [`${ageSec < FRESH_SEC ? good('●') : faint('○')} data ${formatClock(ageSec)} old`];
}

export function progressLine(job: JobView, width: number): string {
  const { step, stepTime, restarts, ranks } = job;
  const stats = stepTime?.summary.stats;
  const parts = [
    `step ${step === undefined ? '?' : strong(formatCount(step))}`,
    stats ? `${strong(formatDuration(stats.mean))}/step` : faint('speed unknown'),
    stats && stats.mean > 0 && `${formatRate(1 / stats.mean)} steps/s`,
    restarts > 0 && plural(restarts, 'restart'),
    ranks > 1 && plural(ranks, 'rank'),
  ];
  return joinFitting(parts, SEPARATOR, width);
}
