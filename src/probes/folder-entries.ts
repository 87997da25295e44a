import { type Dirent, opendirSync } from 'node:fs';
import { orUnknown } from './or-unknown.ts';

/** At most `limit` of a folder's entries, since it may hold a whole data set. Empty if it cannot be read. */
export function folderEntries(folder: string, limit: number): Dirent[] {
  const entries: Dirent[] = [];
  const listing = orUnknown(() => opendirSync(folder, { bufferSize: 512 }));
  while (listing && entries.length < limit) {
    const entry = orUnknown(() => listing.readSync());
    if (!entry) break;
    entries.push(entry);
  }
  listing?.closeSync();
  return entries;
}
