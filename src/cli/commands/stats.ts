import { toJson } from '../../report/json.ts';
import { statsDocument } from '../../report/stats-document.ts';
import { warn } from '../exit.ts';
import { print } from '../output.ts';
import { readLogs, requireData, warnOfProblems } from '../read-logs.ts';
import { type SelectionFlags, selectionOf } from '../selection.ts';

export async function stats(logdirs: string[], flags: SelectionFlags & { json?: boolean }): Promise<void> {
  const logs = await readLogs({ logdirs });
  const document = statsDocument(logs.store.runs, logs.problems, selectionOf(flags));
  if (flags.json) await print(`${toJson(document)}\n`);
  else await print((await import('../../report/stats-text.ts')).statsText(document));
  if (!flags.json || logs.store.runs.length === 0) warnOfProblems(logs);
  requireData(logs);
  if (document.runs.length === 0) warn('nothing matches --run and --tag');
}
