import { STEP_FIELDS, type StepField } from '../../conventions/cloudai.ts';

export type Step = { iteration: number } & Partial<Record<StepField, number>>;

/** Each field's values by iteration. */
export type StepColumns = Partial<Record<StepField, ReadonlyMap<number, number>>>;

/** One step for each iteration that any column has, ascending. */
export function joinColumns(columns: StepColumns): Step[] {
  const iterations = new Set(STEP_FIELDS.flatMap((field) => [...(columns[field]?.keys() ?? [])]));
  return [...iterations]
    .sort((a, b) => a - b)
    .map((iteration) => {
      const step: Step = { iteration };
      for (const field of STEP_FIELDS) step[field] = columns[field]?.get(iteration);
      return step;
    });
}
