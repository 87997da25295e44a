import { type ExportFormat, exportPieces } from '../../report/export.ts';
import { print } from '../output.ts';
import { readLogs, requireData, warnOfProblems } from '../read-logs.ts';
import { type SelectionFlags, selectionOf } from '../selection.ts';

interface ExportFlags extends SelectionFlags {
  format: ExportFormat;
  all?: boolean;
}

export async function exportPoints(logdirs: string[], flags: ExportFlags): Promise<void> {
  const logs = await readLogs({ logdirs });
  warnOfProblems(logs);
  requireData(logs);
  const { format, all = false } = flags;
  for (const piece of exportPieces(logs.store.runs, selectionOf(flags), { format, all })) await print(piece);
}
