// What launchers, `trainwatch run` and the user say through variables. The Python recorder reads the same ones.
import { firstWholeNumber, RANK_VARIABLES, WORLD_SIZE_VARIABLES } from '../model/rank-variables.ts';

const DEFAULT_TRACE_BYTES = 32 * 1024 * 1024;

export const launcherRank = () => firstWholeNumber(process.env, RANK_VARIABLES);
export const launcherWorldSize = () => firstWholeNumber(process.env, WORLD_SIZE_VARIABLES);
export const traceLimitBytes = () => firstWholeNumber(process.env, ['TRAINWATCH_TRACE_BYTES']) ?? DEFAULT_TRACE_BYTES;
export const imposedLogdir = () => process.env.TRAINWATCH_LOGDIR || undefined;
/** `trainwatch run` sees the exit code of the whole job, and records it itself. */
export const isUnderRunCommand = () => process.env.TRAINWATCH_RUN_PID !== undefined;
