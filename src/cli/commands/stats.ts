import { listFiles } from '../../engine/file-list.ts';
import { toJson } from '../../report/json.ts';
import { statsDocument } from '../../report/stats-document.ts';
import { warn } from '../exit.ts';
import { type LogFlags, logOptionsOf } from '../log-flags.ts';
import { print } from '../output.ts';
import { readLogs, requireData, warnOfHeldLines, warnOfProblems } from '../read-logs.ts';
import { type SelectionFlags, selectionOf } from '../selection.ts';

interface StatsFlags extends LogFlags, SelectionFlags {
  json?: boolean;
  verbose?: boolean;
}

export async function stats(paths: string[], flags: StatsFlags): Promise<void> {
  const logs = await readLogs({ ...(await logOptionsOf(paths, flags)), listsPassedOver: flags.verbose });
  const files = flags.verbose ? listFiles(logs) : undefined;
  const document = statsDocument(logs.store.runs, logs.problems, selectionOf(flags), files);
  if (flags.json) await print(`${toJson(document)}\n`);
  else await print((await import('../../report/stats-text.ts')).statsText(document));
  if (!flags.json || logs.store.runs.length === 0) warnOfProblems(logs);
  if (!flags.verbose) warnOfHeldLines(logs);
  requireData(logs);
  if (document.runs.length === 0) warn('nothing matches --run and --tag');
}
