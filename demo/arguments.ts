import { parseArgs } from 'node:util';

/** About four minutes. */
const DEFAULT_STEPS = 2500;

/** Reads `LOGDIR [--steps N]`, and throws on anything else. */
export function parseArguments(args: string[]): { logdir: string; totalSteps: number } {
  const { values, positionals } = parseArgs({ args, options: { steps: { type: 'string' } }, allowPositionals: true });
  const [logdir] = positionals;
  if (!logdir || positionals.length > 1) throw new Error('expected one log directory');
  const totalSteps = Number(values.steps ?? DEFAULT_STEPS);
  if (!Number.isSafeInteger(totalSteps) || totalSteps < 1) throw new Error('--steps takes a whole number above 0');
  return { logdir, totalSteps };
}
