// What one printed line holds: its counters and its values.
import type { Bar } from '../tqdm.ts';
import type { Shape } from './shape.ts';
import { COUNTER_PRIORITY } from './words.ts';

/** The name of a bar's count. It is shown to the user. */
export const BAR_COUNTER = 'the progress bar';

export interface Count {
  name: string;
  value: number;
  total?: number;
  /** One of COUNTER_PRIORITY. */
  priority: number;
  /** It is printed before the epoch, as in `step 11/100 | epoch 1`. */
  precedesEpoch?: boolean;
}

export interface LineRecord {
  shape: Shape;
  /** One for each of the shape's metrics. */
  values: number[];
  epoch?: Count;
  counts: Count[];
  bar?: Bar;
  wallSec: number;
  processLabel: string;
  text: string;
  /** The step that training had reached when it was printed. */
  trainingStep?: number;
}

/** Whether its name or its place shows it to be a counter. Any other number counts only if it is seen to rise. */
export const isKnownCounter = ({ priority }: { priority: number }): boolean => priority < COUNTER_PRIORITY.unknown;

/** Whether a counter that rises by `stride` from line to line has all but reached its total. */
export const isAtEnd = ({ value, total }: Count, stride: number): boolean =>
  total !== undefined && value >= total - Math.max(stride + 1, total / 20);

/** The first counter that the line itself printed, rather than one that it took from a line before. */
export const ownCounter = ({ shape, bar, counts }: LineRecord): Count | undefined =>
  bar || shape.counters.length > 0 ? counts.find(isKnownCounter) : undefined;
