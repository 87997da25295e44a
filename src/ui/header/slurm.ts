import type { Snapshot } from '../../model/snapshot.ts';
import { slurmWords } from '../../wording/slurm.ts';
import { faint, SEPARATOR, warning } from '../text/style.ts';
import { joinFitting, safe } from '../text/width.ts';

export function slurmLine({ id, job, failure }: NonNullable<Snapshot['slurm']>, width: number, nowSec: number): string {
  const [standing, ...rest] = job ? slurmWords(job, nowSec).map(safe) : [`job ${id}`];
  const parts = [`${faint('Slurm')} ${standing}`, failure && warning(`▲ ${safe(failure)}`), ...rest];
  return joinFitting(parts, SEPARATOR, width);
}
