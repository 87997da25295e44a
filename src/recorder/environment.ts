// What launchers, `trainwatch run` and the user say through variables. The Python recorder reads the same ones.

const DEFAULT_TRACE_BYTES = 32 * 1024 * 1024;

function firstWholeNumber(...names: string[]): number | undefined {
  const text = names.map((name) => process.env[name] ?? '').find((value) => /^\d+$/.test(value));
  return text === undefined ? undefined : Number(text);
}

export const launcherRank = () => firstWholeNumber('RANK', 'SLURM_PROCID', 'OMPI_COMM_WORLD_RANK');
export const launcherWorldSize = () => firstWholeNumber('WORLD_SIZE', 'SLURM_STEP_NUM_TASKS', 'OMPI_COMM_WORLD_SIZE');
export const traceLimitBytes = () => firstWholeNumber('TRAINWATCH_TRACE_BYTES') ?? DEFAULT_TRACE_BYTES;
export const imposedLogdir = () => process.env.TRAINWATCH_LOGDIR || undefined;
/** `trainwatch run` sees the exit code of the whole job, and records it itself. */
export const isUnderRunCommand = () => process.env.TRAINWATCH_RUN_PID !== undefined;
