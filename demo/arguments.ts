import { parseArgs } from 'node:util';
import { DEMO_FAULTS, type DemoFault } from '../src/model/demo.ts';

/** Each takes about four minutes. */
const DEFAULT_STEPS = { paced: 2500, tfjs: 15_000 };

interface DemoArguments {
  logdir: string;
  totalSteps: number;
  usesTfjs: boolean;
  fault?: DemoFault;
  /** The folder is removed when the parent process has gone. */
  isTemporary: boolean;
}

export const USAGE = 'demo.js LOGDIR [--steps N] [--fault KIND] [--tfjs] [--temporary]';

/** Throws on anything but `USAGE`. */
export function parseArguments(args: string[]): DemoArguments {
  const options = {
    steps: { type: 'string' },
    fault: { type: 'string' },
    tfjs: { type: 'boolean' },
    temporary: { type: 'boolean' },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [logdir] = positionals;
  if (!logdir || positionals.length > 1) throw new Error('expected one log directory');
  const totalSteps = Number(values.steps ?? (values.tfjs ? DEFAULT_STEPS.tfjs : DEFAULT_STEPS.paced));
  if (!Number.isSafeInteger(totalSteps) || totalSteps < 1) throw new Error('--steps takes a whole number above 0');
  const fault = DEMO_FAULTS.find((each) => each === values.fault);
  if (fault !== values.fault) throw new Error(`--fault takes one of ${DEMO_FAULTS.join(', ')}`);
  return { logdir, totalSteps, fault, usesTfjs: values.tfjs ?? false, isTemporary: values.temporary ?? false };
}
