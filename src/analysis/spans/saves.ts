import { isDate } from '../../store/arrivals.ts';
import { sum } from '../numbers/robust.ts';
import { checkpointSaves } from './breaks.ts';
import type { RankSpans } from './rank-spans.ts';

const RECENT_SAVES = 10;

/** What the latest checkpoints cost. */
export interface Saves {
  count: number;
  meanSec: number;
  /** From the start of one to the start of the next. */
  periodSec: number;
  firstStep?: number;
}

/** Undefined until two saves show how often they come. */
export function recentSaves(spans: RankSpans): Saves | undefined {
  const groups = checkpointSaves(spans);
  const main = groups.toSorted((a, b) => b.totalSec - a.totalSec)[0]?.durations;
  if (!main) return undefined;
  const steps = spans.step?.durations;
  // A period across a restart would count the wait in the queue as training.
  const restart = spans.attemptStarts.at(-1);
  const firstOfAttempt = restart === undefined ? 0 : main.indexOfWall(steps!.wallAt(restart));
  const [first, last] = [Math.max(firstOfAttempt, main.length - RECENT_SAVES), main.length - 1];
  if (last <= first) return undefined;
  const [fromSec, toSec] = [main.wallAt(first), main.wallAt(last)];
  // Each period runs up to the end of a save, so that the first save's one-off costs stay out.
  const inPeriods = groups.map(({ durations }) =>
    sum([...durations.values(durations.indexOfWall(fromSec + 1e-6), durations.indexOfWall(toSec + 1e-6))]),
  );
  const periods = last - first;
  const stepsBefore = steps?.indexOfWall(main.wallAt(0)) ?? 0;
  const firstStep = stepsBefore > 0 ? steps!.stepAt(stepsBefore - 1) || stepsBefore : undefined;
  const elapsedSec = toSec + main.valueAt(last) - fromSec - main.valueAt(first);
  return { count: main.length, meanSec: sum(inPeriods) / periods, periodSec: elapsedSec / periods, firstStep };
}

/** When the latest span of a checkpoint save ended. */
export function lastSaveSec(spans: RankSpans): number | undefined {
  const ends = checkpointSaves(spans)
    .filter(({ durations }) => durations.length > 0)
    .map(({ durations }) => durations.wallAt(durations.length - 1) + durations.valueAt(durations.length - 1))
    .filter(isDate);
  return ends.length > 0 ? Math.max(...ends) : undefined;
}
