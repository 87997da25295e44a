import type { Storage } from '../../model/hardware.ts';
import { isDate } from '../../store/arrivals.ts';
import type { RuleFacts } from '../job-facts.ts';

export interface CheckpointSchedule {
  lastSec: number;
  lastStep?: number;
  /** From one to the next. */
  periodSec?: number;
}

/** From the job's spans, or else from the checkpoints on disk. */
export function checkpointSchedule(facts: RuleFacts, storage?: Storage): CheckpointSchedule | undefined {
  const [newest, before] = storage?.checkpoints ?? [];
  const lastSec = Math.max(newest?.savedSec ?? -Infinity, facts.lastSaveSec ?? -Infinity);
  if (lastSec === -Infinity) return undefined;

  const { axisPoints: points, saves } = facts;
  const logged = points && points.length > 0 && isDate(points.wallAt(0)) ? points.indexOfWall(lastSec) : 0;
  // `best` and `last` are often written together.
  const gapSec = before && newest!.savedSec - before.savedSec > 5 ? newest!.savedSec - before.savedSec : undefined;
  return {
    lastSec,
    lastStep:
      (lastSec - (newest?.savedSec ?? 0) < 5 ? newest?.step : undefined) ??
      (logged > 0 ? points!.stepAt(logged - 1) : undefined),
    periodSec: saves?.periodSec ?? gapSec,
  };
}
