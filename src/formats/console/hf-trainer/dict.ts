// The Python dict that the Hugging Face Trainer prints at each log call. Since version 5 its floats are quoted.

import { parseNumber } from '../../framing/numbers.ts';
import type { Field } from '../console-log.ts';

export interface LogDict {
  kind: 'training' | 'evaluation' | 'closing';
  fields: Field[];
  /** Other scripts print a dict with a loss too. The Trainer's has a learning rate, and no counter but `step`. */
  isTrainers: boolean;
  epoch?: number;
  /** The Trainer prints none, but some trainers built on it do. */
  step?: number;
  /** Where the dict stops in its line. */
  end: number;
}

const STEP_KEYS = ['step', 'global_step', 'global_step/max_steps'];
const TRAINER_KEYS = ['learning_rate', 'grad_norm', 'train_runtime'];
const OTHER_COUNTER = /^(?:iters?|iteration|batch|batch_idx)$/;
const ITEM = /^ ?'([^']{1,200})': (.*)$/;
/** A number that is quoted, or is the `repr` of a NumPy or PyTorch scalar. */
const WRAPPED = /^'(.*)'$|^(?:np\.\w+|tensor)\(([^,)]*)/;

export function findLogDict(text: string): LogDict | undefined {
  const start = text.indexOf("{'");
  const dict = start < 0 ? undefined : splitItems(text, start);
  if (!dict) return undefined;
  const fields: Field[] = [];
  let step: number | undefined;
  for (const item of dict.items) {
    const [, key, printed] = ITEM.exec(item) ?? [];
    if (key === undefined) return undefined;
    const wrapped = WRAPPED.exec(printed!);
    const bare = wrapped?.[1] ?? wrapped?.[2] ?? printed!;
    const value = parseNumber(bare);
    if (STEP_KEYS.includes(key)) step = /^\d{1,15}(\/|$)/.test(bare) ? Number.parseInt(bare, 10) : step;
    else if (value !== undefined) fields.push([key, value]);
  }
  const names = fields.map(([name]) => name);
  const kind = kindOf(names, step !== undefined || names.includes('epoch'));
  const isTrainers =
    (step !== undefined || names.some((name) => TRAINER_KEYS.includes(name))) &&
    !names.some((name) => OTHER_COUNTER.test(name));
  return kind && { kind, fields, isTrainers, step, epoch: fields[names.indexOf('epoch')]?.[1], end: dict.end };
}

/** Scripts print their configuration as a dict too. */
function kindOf(names: string[], hasAxis: boolean): LogDict['kind'] | undefined {
  if (names.includes('train_runtime')) return 'closing';
  if (names.includes('loss') && (hasAxis || names.includes('grad_norm'))) return 'training';
  const evaluates = (name: string): boolean =>
    name.startsWith('eval_') && (name.endsWith('_runtime') || (hasAxis && name.endsWith('_loss')));
  return names.some(evaluates) ? 'evaluation' : undefined;
}

/** The text between the commas of the outermost level. Undefined if the dict never closes. */
function splitItems(text: string, start: number): { items: string[]; end: number } | undefined {
  const items: string[] = [];
  let from = start + 1;
  let depth = 0;
  let quote = '';
  for (let at = from; at < text.length; at++) {
    const char = text[at]!;
    if (quote) {
      if (char === '\\') at++;
      else if (char === quote) quote = '';
    } else if (char === "'" || char === '"') quote = char;
    else if (depth === 0 && (char === ',' || char === '}')) {
      items.push(text.slice(from, at));
      if (char === '}') return { items, end: at + 1 };
      from = at + 1;
    } else if ('{[('.includes(char)) depth++;
    else if ('}])'.includes(char)) depth--;
  }
  return undefined;
}
