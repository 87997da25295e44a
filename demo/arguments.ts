import { parseArgs } from 'node:util';

/** About four minutes, either way. */
const DEFAULT_STEPS = { paced: 2500, tfjs: 15_000 };

export interface DemoArguments {
  logdir: string;
  totalSteps: number;
  usesTfjs: boolean;
  /** The folder is removed when the parent process has gone. */
  isTemporary: boolean;
}

/** Reads `LOGDIR [--steps N] [--tfjs] [--temporary]`, and throws on anything else. */
export function parseArguments(args: string[]): DemoArguments {
  const options = { steps: { type: 'string' }, tfjs: { type: 'boolean' }, temporary: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [logdir] = positionals;
  if (!logdir || positionals.length > 1) throw new Error('expected one log directory');
  const totalSteps = Number(values.steps ?? (values.tfjs ? DEFAULT_STEPS.tfjs : DEFAULT_STEPS.paced));
  if (!Number.isSafeInteger(totalSteps) || totalSteps < 1) throw new Error('--steps takes a whole number above 0');
  return { logdir, totalSteps, usesTfjs: values.tfjs ?? false, isTemporary: values.temporary ?? false };
}
