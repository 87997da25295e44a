import { isHalted, type JobState } from '../../model/verdict.ts';
import { critical, good, plain } from '../text/style.ts';

export const stateCell = (state: JobState): string =>
  (state === 'running' ? good : isHalted(state) ? critical : plain)(state);
