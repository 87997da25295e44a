import { consoleToShow } from '../../analysis/jobs/console-choice.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { Logs } from '../logs.ts';

/** Without a job it is any console log, since one that has logged no metric yet may have printed why. */
export function consoleView(logs: Logs, job: Job | undefined): Snapshot['console'] {
  const shown = consoleToShow(job?.allFiles ?? logs.store.files, job);
  if (!shown) return undefined;
  return { file: shown.origin.name, lines: logs.lastLines(shown.origin.path), uses: shown.knownFacts.lineUses };
}
