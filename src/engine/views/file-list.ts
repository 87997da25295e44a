// What became of each file, for `stats --verbose`.

import type { FileFate } from '../../model/problem.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { FollowedFile } from '../../tail/followed-file.ts';
import type { Logs } from '../logs.ts';
import { sortedBy } from '../sorted-by.ts';

export function listFiles({ store, tails }: Logs): FileFate[] {
  const read = store.files.map((log) => ({
    file: log.origin.name,
    format: log.origin.format,
    note: noteOn(log, store.logsIn(log)),
    lineUses: log.knownFacts.lineUses,
  }));
  const readPaths = new Set(store.files.map(({ origin }) => origin.path));
  const unread = tails.flatMap((tail) => [
    ...tail.files
      .filter(({ path }) => !readPaths.has(path))
      .map((file) => ({ file: file.found.name, note: whyUnread(file) })),
    ...tail.passedOver.map(({ name, reason }) => ({ file: name, note: reason })),
  ]);
  return sortedBy([...read, ...unread], ({ file }) => file);
}

function noteOn(log: FileLog, parts: FileLog[]): string | undefined {
  const isBare = !parts.some(
    (part) => part.hasData || part.knownSettings.size > 0 || Object.keys(part.knownFacts).length > 0,
  );
  return log.note?.message ?? (isBare ? 'no metrics or spans in it' : undefined);
}

function whyUnread({ problem, format, sizeBytes, isLeftOut }: FollowedFile): string {
  if (problem) return problem.message;
  if (isLeftOut) return 'in a run that --run does not name';
  if (format) return `a newer ${format.name} file holds the same history`;
  return sizeBytes === 0 ? 'empty' : 'not in a known log format';
}
