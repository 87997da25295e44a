// The variables in which launchers give a process its rank. The Python recorder has the same lists, in `_environment.py`.

/**
 * The first that is set counts. Slurm's come last: in a batch script, every rank that mpirun starts inherits the
 * script's own `SLURM_PROCID`.
 */
export const RANK_VARIABLES = ['RANK', 'OMPI_COMM_WORLD_RANK', 'PMI_RANK', 'SLURM_PROCID'] as const;
export const WORLD_SIZE_VARIABLES = ['WORLD_SIZE', 'OMPI_COMM_WORLD_SIZE', 'PMI_SIZE', 'SLURM_STEP_NUM_TASKS'] as const;

/** The value of the first of `names` that holds a whole number. */
export function firstWholeNumber(
  variables: Readonly<Record<string, string | undefined>>,
  names: readonly string[],
): number | undefined {
  const text = names.map((name) => variables[name] ?? '').find((value) => /^\d+$/.test(value));
  return text === undefined ? undefined : Number(text);
}
