// What MLflow's two stores have in common.

import { type FormatTraits, PREFERENCE } from '../../../model/format-traits.ts';
import { failedWith, type LoggedOutcome } from '../../../model/sink.ts';

export const TRAITS: FormatTraits = { preference: PREFERENCE.tracker, finishesOnError: true, namesRuns: true };
/** For the files that hold metrics, which MLflow's system monitor writes to as well. */
export const METRIC_TRAITS: FormatTraits = { ...TRAITS, monitor: { tagPrefix: 'system/' } };

/** The file store holds a status by its number, and the database by its name. */
export function outcomeOf(status: unknown): LoggedOutcome | undefined {
  if (status === '3' || status === 'FINISHED') return { state: 'finished' };
  if (status === '4' || status === 'FAILED') return failedWith('MLflow status FAILED');
  if (status === '5' || status === 'KILLED') return failedWith('MLflow status KILLED');
  return undefined;
}
