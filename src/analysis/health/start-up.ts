// A restarted job opens new logs long before it takes a step, and until then only the old attempt's speed is known.
import { isDate, SAME_FILE_TIME_SEC } from '../../store/arrivals.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { JobOutline } from '../job-facts.ts';
import { fileTimeSec, startSecOf } from '../jobs/write-order.ts';
import { largest } from '../numbers/robust.ts';

/**
 * The last write, by this host's clock, to a log that was opened after the job's last step. -Infinity if there is none.
 */
export function startUpSec({ job, stepTimes }: JobOutline): number {
  const { files, formats } = job;
  const lastStepSec = stepTimes?.points.length ? stepTimes.points.wallAt(stepTimes.points.length - 1) : Infinity;
  const begunSince = files.filter(
    ({ origin, firstSec }) => !origin.traits.isProfile && isDate(firstSec) && firstSec > lastStepSec,
  );
  const lastWriteSec = fileTimeSec(files);
  const isNew = (file: FileLog): boolean =>
    (startSecOf(file) ?? -Infinity) > lastStepSec || file.onDisk.modifiedSec > lastWriteSec + SAME_FILE_TIME_SEC;
  const stillEmpty = job.runs
    .flatMap((run) => run.files)
    // Not a console log: a hung job can go on printing warnings.
    .filter(({ hasData, origin }) => !hasData && !origin.traits.isConsole && formats.has(origin.format))
    .filter(isNew);
  return largest([...begunSince.map(({ arrivals }) => arrivals.lastSec), fileTimeSec(stillEmpty)]);
}
