import { type Config, STEP_FIELDS, type StepField } from '../../conventions/cloudai.ts';
import type { Summary } from '../../model/stats.ts';
import { summarize } from '../../store/summarize.ts';
import type { Step } from './steps.ts';

/** Every field in the report's order, with no summary for one that no step has. */
export type Aggregation = [StepField, Summary | undefined][];

/** The first steps go by position, and the profiled ones by number. */
export function aggregatedSteps(steps: readonly Step[], config: Config): Step[] {
  const kept = steps.slice(config.exclude_start_steps);
  const { profiling_start_step: start, profiling_stop_step: stop, exclude_post_profiling_steps: after = 0 } = config;
  if (!config.profiling_enabled || start === undefined || stop === undefined) return kept;
  return kept.filter(({ iteration }) => iteration < start || iteration > stop + after);
}

export function aggregate(steps: readonly Step[]): Aggregation | undefined {
  if (steps.length === 0) return undefined;
  return STEP_FIELDS.map((field) => {
    const values = steps.map((step) => step[field]).filter((value) => value !== undefined);
    return [field, values.length > 0 ? summarize(Float64Array.from(values)) : undefined];
  });
}
