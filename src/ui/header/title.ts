// The top line: which job, what state it is in, and how fresh its data is.

import type { Snapshot, TroubledJobs } from '../../model/snapshot.ts';
import type { Verdict } from '../../model/verdict.ts';
import { isHalted } from '../../model/verdict.ts';
import { shortCommand } from '../../wording/command.ts';
import { formatAge, formatBytesOf, formatClock, formatCount, formatPercent, plural } from '../../wording/quantities.ts';
import { lineWords } from '../../wording/stacks.ts';
import type { Moment } from '../scene.ts';
import { critical, faint, good, SEPARATOR, strong, warning } from '../text/style.ts';
import { cutMiddle, joinFitting, safe, spread, widthOf } from '../text/width.ts';

/** The engine answers every few seconds, unless a read is stuck. */
const READER_SILENCE_SEC = 8;
const SHORTEST_NAME = 12;
/** TensorBoard's writers flush every two minutes. Older data says too little about now to call a job healthy. */
const OLDEST_HEALTHY_SEC = 150;
const LONGEST_SIBLING = 16;
const LONGEST_PLACE = 28;

export function titleLine(snapshot: Snapshot, width: number, moment: Moment, isPaused = false): string {
  const parts = [...(isPaused ? [warning('paused')] : []), ...statusParts(snapshot, moment)];
  const { troubledJobs, jobCount } = snapshot;
  const forms = troubledJobs ? troubleForms(troubledJobs).map(critical) : [];
  const kept = SHORTEST_NAME + (forms.length > 0 ? widthOf(forms.at(-1)!) + 2 : 0);
  // When the line is too long, the wording is shortened first, so that the data's age still fits.
  const isTight = widthOf(parts.join(SEPARATOR)) > width - kept;
  const status = joinFitting(isTight ? parts.map(shorten) : parts, SEPARATOR, width - kept);
  const room = width - widthOf(status) - 1;
  const title = safe(titleOf(snapshot));
  const trouble = forms.find((form) => widthOf(title + form) + 2 <= room) ?? forms.at(-1);
  const nameRoom = room - (trouble ? widthOf(trouble) + 2 : 0);
  const count = jobCount > 1 && faint(`1 of ${plural(jobCount, 'job')}`);
  const name = joinFitting([strong(cutMiddle(title, Math.max(1, nameRoom))), count], '  ', nameRoom);
  return spread(trouble ? `${name}  ${trouble}` : name, status, width);
}

/** The longest first. */
function troubleForms({ count, isComplete, name, trouble }: TroubledJobs): string[] {
  const what = trouble === 'failed' || trouble === 'stalled' ? trouble : 'in trouble';
  if (count === 1 && isComplete) return [`× ${cutMiddle(safe(name), LONGEST_SIBLING)} ${what}`, `× 1 other ${what}`];
  return [`× ${formatCount(count)}${isComplete ? '' : '+'} others ${what}`];
}

const shorten = (part: string): string => part.replace(/, healthy$|^data /, '');

function titleOf({ logdirs, job, slurm, runningJob, pid }: Snapshot): string {
  if (runningJob) return shortCommand(runningJob.command);
  if (pid !== undefined && logdirs.length === 0) return `process ${pid}`;
  if (slurm && logdirs.length === 0) return slurm.job?.outputs[0] ?? `job ${slurm.id}`;
  if (job && logdirs.length > 1) return job.name;
  const paths = logdirs.map(({ path }) => path.replace(/(.)\/+$/, '$1')).join(' ') || 'standard input';
  if (!job || job.name === '.') return paths;
  return paths === '.' ? job.name : `${paths}/${job.name}`;
}

function statusParts({ job, verdict, loading }: Snapshot, { nowSec, snapshotAgeSec }: Moment): string[] {
  if (snapshotAgeSec > READER_SILENCE_SEC) {
    return [critical(`▲ reading stuck for ${formatClock(snapshotAgeSec)}`), 'is the file system hung?'];
  }
  if (loading) {
    const { readBytes, totalBytes } = loading;
    if (totalBytes === 0) return [warning('looking for logs')];
    return [warning(`reading ${formatPercent(readBytes / totalBytes)}`), formatBytesOf(readBytes, totalBytes)];
  }
  if (!job || !verdict) return [verdict ? stateOf(verdict, Infinity) : faint('○ waiting')];
  const ageSec = nowSec - job.lastDataSec;
  return [stateOf(verdict, ageSec), `data ${formatAge(ageSec)} old`];
}

function stateOf({ state, isQuiet, quietAt, findings, abstentions }: Verdict, ageSec: number): string {
  if (isHalted(state)) return critical(`× ${state}`);
  if (state !== 'running') return `${faint('○')} ${state}`;
  if (quietAt) return `${warning('○')} quiet, at ${cutMiddle(safe(lineWords(quietAt)), LONGEST_PLACE)}`;
  if (isQuiet) return `${warning('○')} running, quiet`;
  const isJudged = ageSec <= OLDEST_HEALTHY_SEC && !abstentions.some(({ code }) => code === 'non_finite');
  return `${good('●')} running${isJudged && findings.every(({ severity }) => severity === 'info') ? ', healthy' : ''}`;
}
