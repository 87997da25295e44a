import type { Gap } from '../../model/gap.ts';
import type { Job } from './job.ts';

type GapInFile = Gap & { file: string };

/** What the job's recorder could not record. Each item is listed once, however many ranks report it. */
export function gapsOf(job: Job | undefined): GapInFile[] {
  const gaps = new Map<string, GapInFile>();
  for (const { origin, knownFacts } of job?.files ?? []) {
    for (const gap of knownFacts.gaps ?? []) if (!gaps.has(gap.what)) gaps.set(gap.what, { ...gap, file: origin.name });
  }
  return [...gaps.values()];
}
