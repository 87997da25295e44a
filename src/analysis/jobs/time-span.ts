import { isDate } from '../../store/arrivals.ts';
import type { FileLog } from '../../store/file-log.ts';
import { largest, smallest } from '../numbers/robust.ts';

/** When some files were being written. Without dates in them, all three times are their last change. */
export interface TimeSpan {
  isDated: boolean;
  startSec: number;
  dataEndSec: number;
  fileEndSec: number;
}

export function timeSpanOf(files: readonly FileLog[]): TimeSpan {
  const dated = files.filter((file) => isDate(file.lastSec));
  const fileEndSec = largest(files.map((file) => file.arrivals.lastSec));
  if (dated.length === 0) return { isDated: false, startSec: fileEndSec, dataEndSec: fileEndSec, fileEndSec };
  const startSec = smallest(dated.map((file) => (isDate(file.firstSec) ? file.firstSec : file.lastSec)));
  return { isDated: true, startSec, dataEndSec: largest(dated.map((file) => file.lastSec)), fileEndSec };
}

export const endedBefore = (a: TimeSpan, b: TimeSpan): boolean => a.dataEndSec <= b.startSec;

export function overlap(a: TimeSpan, b: TimeSpan, slackSec: number): boolean {
  const endOf = (span: TimeSpan): number => (a.isDated && b.isDated ? span.dataEndSec : span.fileEndSec);
  return a.startSec <= endOf(b) + slackSec && b.startSec <= endOf(a) + slackSec;
}
