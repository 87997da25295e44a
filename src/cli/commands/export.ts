import { type ExportFormat, exportPieces } from '../../report/export.ts';
import { type LogFlags, logOptionsOf } from '../log-flags.ts';
import { print } from '../output.ts';
import { readLogs, requireData, warnOfHeldLines, warnOfProblems } from '../read-logs.ts';
import { type SelectionFlags, selectionOf } from '../selection.ts';

interface ExportFlags extends LogFlags, SelectionFlags {
  format: ExportFormat;
  all?: boolean;
}

export async function exportPoints(paths: string[], flags: ExportFlags): Promise<void> {
  const logs = await readLogs(await logOptionsOf(paths, flags));
  warnOfProblems(logs);
  warnOfHeldLines(logs);
  requireData(logs);
  const { format, all = false } = flags;
  for (const piece of exportPieces(logs.store.runs, selectionOf(flags), { format, all })) await print(piece);
}
