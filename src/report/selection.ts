import type { Window } from '../model/stats.ts';

/** Which part of the logs a command was asked about. */
export interface Selection {
  wantsRun(name: string): boolean;
  wantsTag(tag: string): boolean;
  window: Window;
}
