import { positiveSetting } from '../../conventions/settings.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { FileLog } from '../../store/file-log.ts';

const oldestFirst = (files: readonly FileLog[]): FileLog[] =>
  files.toSorted((a, b) => a.arrivals.newestSec - b.arrivals.newestSec || 0);

/** Where files disagree, as after a restart with new settings, the one with the newest data wins. */
export function settingsOf(files: readonly FileLog[]): Map<string, SettingValue> {
  return new Map(oldestFirst(files).flatMap((file) => [...file.knownSettings]));
}

export function totalStepsOf(files: readonly FileLog[]): number | undefined {
  const totals = oldestFirst(files).map(
    ({ knownFacts, knownSettings }) => knownFacts.totalSteps ?? positiveSetting(knownSettings, 'totalSteps'),
  );
  return totals.findLast((total) => total !== undefined && total > 0);
}
